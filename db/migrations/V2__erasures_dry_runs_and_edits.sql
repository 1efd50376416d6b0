-- Imports skip an erased actor until an admin restores them.
alter table erasure add column restored_at timestamptz;
create index on erasure (dataset);

-- A dry run may name a dataset that does not exist. Its report then has no dataset_id, and expires.
alter table import
    alter column dataset_id drop not null,
    add column dataset    text,
    add column created_at timestamptz not null default now();
update import set dataset = (select name from dataset where id = dataset_id);
alter table import alter column dataset set not null;

-- What an edit replaced in a sequence, or null where it changed nothing. The row is deleted with the version that the edit created.
create table sequence_edit (
    sequence_id   uuid primary key references sequence on delete cascade,
    edit_id       uuid not null,
    changed_count int not null,
    former_actor  text,
    former_label  text
);
create index on sequence_edit (edit_id);

alter table clip add column person_not_found boolean not null default false;

-- The metrics are null unless the task is TIMELINE.
alter table evaluation
    add column task           text not null default 'CLASSIFICATION',
    add column frame_accuracy double precision,
    add column mean_recall    double precision,
    add column segment_f1     double precision;
