package dev.polyview.service.datasets;

import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.service.database.SqlArrays;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recordings.FileReference;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * Owns the {@code sequence} and {@code clip} tables. Rows are versioned by the revisions that added and removed them.
 * It uses plain SQL, because imports write thousands of rows at once.
 */
@Component
public class SequenceRepository {
    private static final String CURRENT_ROWS = "dataset_id = ? and removed_in is null";
    private static final TypeReference<SortedMap<String, String>> TAGS_TYPE = new TypeReference<>() {};

    public record DatasetSummary(int sequenceCount, List<String> actors, List<String> labels) {}

    private final JdbcTemplate sql;

    SequenceRepository(JdbcTemplate sql) {
        this.sql = sql;
    }

    public List<StoredSequence> findAtRevision(UUID datasetId, long revision) {
        return select(
                "dataset_id = ? and added_in <= ? and (removed_in is null or removed_in > ?)",
                datasetId,
                revision,
                revision);
    }

    /** Includes removed and replaced versions that have not been purged. */
    List<StoredSequence> findAllVersionsByActors(UUID datasetId, Collection<String> actors) {
        return select("dataset_id = ? and actor = any(?)", datasetId, actors.toArray(String[]::new));
    }

    List<String> findActorsOfAllVersions(UUID datasetId) {
        return sql.query(
                "select distinct actor from sequence where dataset_id = ?", (row, _) -> row.getString(1), datasetId);
    }

    /** Deletes the removed rows, and returns the hashes of the blobs that the remaining clips reference. */
    List<String> purgeRemoved(UUID datasetId) {
        sql.update("delete from sequence where dataset_id = ? and removed_in is not null", datasetId);
        return sql.query("""
    with current_clip as (select clip.* from clip join sequence on sequence_id = id where dataset_id = ?)
    select hash from current_clip, unnest(array[file_hash, features_hash, mask_hash, radial_hash, boxes_hash]) hash where hash is not null
    """, (row, _) -> row.getString(1), datasetId);
    }

    /** Returns up to 1,000 strings of the form "dataset: sequence". */
    List<String> findNamesByFileHashes(Collection<String> hashes) {
        return sql.query(
                "select distinct d.name || ': ' || s.name from clip join sequence s on s.id = sequence_id join dataset d on d.id = dataset_id where file_hash = any(?) order by 1 limit 1000",
                (row, _) -> row.getString(1),
                (Object) hashes.toArray(String[]::new));
    }

    /** An empty {@code actor} or {@code label} matches all sequences. */
    public List<StoredSequence> findPage(UUID datasetId, String actor, String label, String afterName, int limit) {
        return select(
                CURRENT_ROWS + " and ? in ('', actor) and ? in ('', label) and name > ? order by name limit ?",
                datasetId,
                actor,
                label,
                afterName,
                limit);
    }

    public List<StoredSequence> findByNames(UUID datasetId, Collection<String> names) {
        return select(CURRENT_ROWS + " and name = any(?)", datasetId, names.toArray(String[]::new));
    }

    public StoredSequence getByName(UUID datasetId, String name) {
        return findByNames(datasetId, List.of(NameRules.validateName("sequence", name))).stream()
                .findFirst()
                .orElseThrow(() -> new NotFoundException("sequence", name));
    }

    public List<StoredSequence> findByFeatureHashes(UUID datasetId, Collection<String> hashes) {
        return select(
                CURRENT_ROWS + " and id in (select sequence_id from clip where features_hash = any(?))",
                datasetId,
                hashes.toArray(String[]::new));
    }

    /** Ignores the sequences with {@code excludedNames}. */
    public DatasetSummary summarize(UUID datasetId, Collection<String> excludedNames) {
        return sql.queryForObject(
                "select count(*), array_agg(distinct actor) actors, array_agg(distinct label) labels from sequence where "
                        + CURRENT_ROWS + " and name <> all(?)",
                (row, _) ->
                        new DatasetSummary(row.getInt(1), SqlArrays.read(row, "actors"), SqlArrays.read(row, "labels")),
                datasetId,
                excludedNames.toArray(String[]::new));
    }

    /** Adds the sequences in this revision, replacing any with the same names. */
    public void upsert(UUID datasetId, long revision, List<StoredSequence> sequences) {
        markRemoved(datasetId, revision, sequences);
        List<@Nullable Object[]> sequenceRows = new ArrayList<>();
        List<@Nullable Object[]> clipRows = new ArrayList<>();
        for (StoredSequence sequence : sequences) {
            UUID id = UUID.randomUUID();
            String tags = JsonMapper.shared().writeValueAsString(sequence.tags());
            sequenceRows.add(new @Nullable Object[] {
                id, datasetId, sequence.name(), sequence.actor(), sequence.label(), tags, revision
            });
            sequence.views().forEach((view, clip) -> clipRows.add(toClipRow(id, view, clip)));
        }
        sql.batchUpdate(
                "insert into sequence (id, dataset_id, name, actor, label, tags, added_in) values (?, ?, ?, ?, ?, ?::jsonb, ?)",
                sequenceRows);
        sql.batchUpdate(
                "insert into clip (sequence_id, view, file_name, file_hash, features_hash, start_seconds, end_seconds, offset_seconds, rate, frames, missing_cells, still, mask_name, mask_hash, radial_hash, boxes_name, boxes_hash, dead_columns, person_not_found) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                clipRows);
    }

    /** Jobs that were submitted at earlier revisions can still read the sequences. */
    public void markRemoved(UUID datasetId, long revision, List<StoredSequence> sequences) {
        sql.update(
                "update sequence set removed_in = ? where " + CURRENT_ROWS + " and name = any(?)",
                revision,
                datasetId,
                sequences.stream().map(StoredSequence::name).toArray(String[]::new));
    }

    /** Returns the views of the current sequences, ignoring the named sequences. */
    public List<String> findViewsExcluding(UUID datasetId, Collection<String> names) {
        return sql.query(
                "select distinct view from clip join sequence on sequence_id = id where " + CURRENT_ROWS
                        + " and name <> all(?)",
                (row, _) -> row.getString(1),
                datasetId,
                names.toArray(String[]::new));
    }

    private static @Nullable Object[] toClipRow(UUID sequence, String view, StoredClip clip) {
        TimeRange range = clip.span();
        StoredClip.StoredMask mask = clip.mask();
        FileReference boxes = clip.boxes();
        return new @Nullable Object[] {
            sequence,
            view,
            clip.fileName(),
            clip.sha256(),
            clip.featuresHash(),
            range.start(),
            range.end(),
            range.offset(),
            range.rate(),
            clip.frames(),
            clip.missingCells(),
            clip.still(),
            mask == null ? null : mask.fileName(),
            mask == null ? null : mask.sha256(),
            mask == null ? null : mask.radialHash(),
            boxes == null ? null : boxes.fileName(),
            boxes == null ? null : boxes.sha256(),
            clip.deadColumns().toArray(String[]::new),
            clip.personNotFound()
        };
    }

    /** Returns the matching sequences, sorted by name. */
    private List<StoredSequence> select(String condition, Object... arguments) {
        List<StoredSequence> sequences = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        RowCallbackHandler collector = row -> {
            if (ids.add(row.getString("id"))) {
                sequences.add(new StoredSequence(
                        row.getString("name"),
                        row.getString("actor"),
                        row.getString("label"),
                        JsonMapper.shared().readValue(row.getString("tags"), TAGS_TYPE),
                        new TreeMap<>()));
            }
            sequences.add(sequences.removeLast().withView(row.getString("view"), mapClip(row)));
        };
        sql.query(
                "select * from (select * from sequence where " + condition
                        + ") s join clip on sequence_id = s.id order by s.name, s.id",
                collector,
                arguments);
        return sequences;
    }

    private static StoredClip mapClip(ResultSet row) throws SQLException {
        TimeRange range = new TimeRange(
                row.getObject("start_seconds", Double.class),
                row.getObject("end_seconds", Double.class),
                row.getObject("offset_seconds", Double.class),
                row.getObject("rate", Double.class));
        return new StoredClip(
                row.getString("file_name"),
                row.getString("file_hash"),
                row.getString("features_hash"),
                range,
                row.getInt("frames"),
                row.getInt("missing_cells"),
                row.getBoolean("still"),
                row.getBoolean("person_not_found"),
                SqlArrays.read(row, "dead_columns"),
                row.getString("mask_name") == null
                        ? null
                        : new StoredClip.StoredMask(
                                row.getString("mask_name"), row.getString("mask_hash"), row.getString("radial_hash")),
                row.getString("boxes_name") == null
                        ? null
                        : new FileReference(row.getString("boxes_name"), row.getString("boxes_hash")));
    }

    public List<String> findFileHashes(UUID datasetId) {
        return sql.query(
                "select distinct file_hash from clip join sequence on sequence_id = id where dataset_id = ?",
                (row, _) -> row.getString(1),
                datasetId);
    }
}
