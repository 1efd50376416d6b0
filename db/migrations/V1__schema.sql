-- Files and arrays, stored once by SHA-256 and in chunks, since the driver buffers a whole value.
create table blob (
    hash text primary key,
    size bigint not null
);

create table blob_chunk (
    hash     text not null references blob on delete cascade,
    position int not null,
    bytes    bytea not null,
    primary key (hash, position)
);
-- Video and floats do not compress, and trying is slow.
alter table blob_chunk alter column bytes set storage external;

-- A blob lives as long as some dataset, projection, model, job or upload owns it.
create table blob_owner (
    owner uuid not null,
    hash  text not null references blob,
    since timestamptz not null default now(),
    primary key (owner, hash)
);
create index on blob_owner (hash);

create table frame_features (
    file_hash     text not null,
    extractor     text not null,
    features_hash text not null references blob on delete cascade,
    primary key (file_hash, extractor)
);
create index on frame_features (features_hash);

create table dataset (
    id             uuid primary key,
    name           text collate "C" not null unique,
    revision       bigint not null,
    -- Revisions before this one are no longer whole.
    purged_to      bigint not null,
    keep_originals boolean not null,
    views          text not null,
    created_at     timestamptz not null
);

-- A change adds a row and ends the old one, so that a job can read the revision that it was accepted at.
create table sequence (
    id         uuid primary key,
    dataset_id uuid not null references dataset on delete cascade,
    name       text collate "C" not null,
    actor      text collate "C" not null,
    label      text collate "C" not null,
    tags       jsonb not null,
    added_in   bigint not null,
    removed_in bigint
);
create index on sequence (dataset_id, added_in);
create index on sequence (dataset_id) where removed_in is not null;
create unique index on sequence (dataset_id, name) where removed_in is null;

create table clip (
    sequence_id    uuid not null references sequence on delete cascade,
    view           text not null,
    file_name      text not null,
    file_hash      text not null,
    features_hash  text not null,
    start_seconds  double precision,
    end_seconds    double precision,
    offset_seconds double precision,
    rate           double precision,
    frames         int not null,
    missing_cells  int not null,
    still          boolean not null,
    mask_name      text,
    mask_hash      text,
    radial_hash    text,
    boxes_name     text,
    boxes_hash     text,
    dead_columns   text[] not null,
    primary key (sequence_id, view)
);
create index on clip (features_hash);

create table import (
    id         uuid primary key,
    dataset_id uuid not null references dataset on delete cascade,
    report     text not null
);
create index on import (dataset_id);

create table projection (
    id          uuid primary key,
    name        text collate "C" not null unique,
    file_hash   text not null,
    description text not null,
    sample_hash text not null,
    dataset     text not null,
    -- Fingerprints of the recordings and actors that it learned from.
    lineage     text[] not null default '{}'
);

-- Outlives a name's models, so that a version number is never given twice.
create table model_name (
    name         text collate "C" primary key,
    last_version int not null
);

create table model (
    id          uuid primary key,
    name        text collate "C" not null references model_name,
    version     int not null,
    file_hash   text not null,
    description text not null,
    lineage     text[] not null default '{}',
    unique (name, version)
);

create table model_alias (
    name    text collate "C" not null,
    alias   text collate "C" not null,
    version int not null,
    primary key (name, alias),
    foreign key (name, version) references model (name, version) on delete cascade
);

create table erasure (
    id           uuid primary key,
    dataset      text not null,
    sequences    int not null,
    fingerprints text[] not null,
    files        text[] not null,
    created_at   timestamptz not null
);

create table timeline (
    id       uuid primary key,
    model_id uuid not null references model on delete cascade,
    report   text not null
);
create index on timeline (model_id);

create table comparison (
    id         uuid primary key,
    position   bigint generated always as identity unique,
    dataset    text not null,
    best       text not null,
    created_at timestamptz not null,
    report     text not null
);

create table evaluation (
    id            uuid primary key,
    position      bigint generated always as identity unique,
    comparison_id uuid references comparison on delete cascade,
    dataset       text not null,
    revision      bigint not null,
    preset        text not null,
    model         text,
    accuracy      double precision not null,
    passed        boolean,
    created_at    timestamptz not null,
    report        text not null
);
create index on evaluation (dataset, position);
create index on evaluation (comparison_id);

create table job (
    id          uuid primary key,
    position    bigint generated always as identity unique,
    kind        text not null,
    plan        text not null,
    caller      text not null,
    dataset     text,
    model       text,
    state       text not null,
    attempt     int not null,
    progress    double precision not null,
    result      text,
    result_id   text,
    error       text,
    created_at  timestamptz not null,
    finished_at timestamptz
);
create index on job (state) where finished_at is null;

-- The folds of running evaluations, which any idle worker may take.
create table fold (
    job_id        uuid not null references job on delete cascade,
    candidate     int not null,
    number        int not null,
    plan          text not null,
    offered_at    timestamptz not null default now(),
    claimed_until timestamptz,
    result        text,
    primary key (job_id, candidate, number)
);

create table api_key (
    name                text collate "C" primary key,
    secret_hash         text not null unique,
    scopes              text[] not null,
    datasets            text[],
    models              text[],
    requests_per_second int,
    once                boolean not null,
    created_at          timestamptz not null,
    expires_at          timestamptz,
    revoked_at          timestamptz
);

create table audit (
    position   bigint generated always as identity primary key,
    at         timestamptz not null default now(),
    caller     text not null,
    operation  text not null,
    path       text not null,
    request_id text not null,
    status     int,
    made       text
);

create table idempotency (
    key         text primary key,
    fingerprint text not null,
    answer      text,
    created_at  timestamptz not null default now()
);
create index on idempotency (created_at);

-- The columns that db-scheduler expects.
create table scheduled_tasks (
    task_name            text not null,
    task_instance        text not null,
    task_data            bytea,
    execution_time       timestamptz not null,
    picked               boolean not null,
    picked_by            text,
    last_success         timestamptz,
    last_failure         timestamptz,
    consecutive_failures int,
    last_heartbeat       timestamptz,
    version              bigint not null,
    priority             smallint,
    primary key (task_name, task_instance)
);
create index on scheduled_tasks (execution_time);
create index on scheduled_tasks (last_heartbeat);
