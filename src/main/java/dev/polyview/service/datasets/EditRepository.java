package dev.polyview.service.datasets;

import dev.polyview.service.naming.NameRules;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Owns the {@code sequence_edit} table. A row belongs to the version of a sequence that an edit created, so any later
 * change of that sequence excludes it from the undo.
 */
@Component
class EditRepository {
    private static final String CURRENT_ROWS =
            " from sequence_edit join sequence on id = sequence_id where dataset_id = ? and removed_in is null ";

    /** What an edit of {@code changedCount} sequences replaced in one of them. An unchanged value is null. */
    record FormerValues(
            String sequenceName,
            @Nullable String actor,
            @Nullable String label,
            int changedCount) {}

    private final JdbcClient sql;

    EditRepository(JdbcClient sql) {
        this.sql = sql;
    }

    /** Must be called after the edited versions of {@code originals} are stored. */
    void insert(UUID datasetId, UUID editId, List<StoredSequence> originals) {
        sql.sql("""
            insert into sequence_edit (sequence_id, edit_id, changed_count, former_actor, former_label)
            select id, ?, ?, nullif(former_actor, actor), nullif(former_label, label)
            from unnest(?::text[], ?::text[], ?::text[]) original (name, former_actor, former_label)
            join sequence using (name) where dataset_id = ? and removed_in is null
            """)
                .params(
                        editId,
                        originals.size(),
                        originals.stream().map(StoredSequence::name).toArray(String[]::new),
                        originals.stream().map(StoredSequence::actor).toArray(String[]::new),
                        originals.stream().map(StoredSequence::label).toArray(String[]::new),
                        datasetId)
                .update();
    }

    /** Returns the edits that have a restorable sequence, newest first. */
    List<Edit> findPage(UUID datasetId, long beforeRevision, int limit) {
        return sql.sql("""
                    select edit_id as id, added_in as revision, changed_count as changed, count(*) as restorable,
                        min(actor) filter (where former_actor is not null) as actor,
                        min(label) filter (where former_label is not null) as label
                    """ + CURRENT_ROWS + "and added_in < ? group by 1, 2, 3 order by added_in desc limit ?")
                .params(datasetId, beforeRevision, limit)
                .query((row, _) -> new Edit(
                        row.getObject("id", UUID.class),
                        row.getLong("revision"),
                        row.getString("actor"),
                        row.getString("label"),
                        row.getInt("changed"),
                        row.getInt("restorable")))
                .list();
    }

    /** Omits the sequences that were changed or removed after the edit. */
    List<FormerValues> findFormerValues(UUID datasetId, UUID editId) {
        return sql.sql("select name, former_actor, former_label, changed_count" + CURRENT_ROWS + "and edit_id = ?")
                .params(datasetId, editId)
                .query((row, _) ->
                        new FormerValues(row.getString(1), row.getString(2), row.getString(3), row.getInt(4)))
                .list();
    }

    /** Deletes the rows that name the actor, so that no undo restores an erased name. */
    void deleteByFormerActor(UUID datasetId, String actor) {
        String[] spellings = sql
                .sql("select distinct former_actor" + CURRENT_ROWS + "and former_actor is not null")
                .param(datasetId)
                .query((row, _) -> row.getString(1))
                .list()
                .stream()
                .filter(spelling -> NameRules.normalizeName(spelling).equals(NameRules.normalizeName(actor)))
                .toArray(String[]::new);
        sql.sql(
                        "delete from sequence_edit using sequence where id = sequence_id and dataset_id = ? and former_actor = any(?)")
                .params(datasetId, spellings)
                .update();
    }
}
