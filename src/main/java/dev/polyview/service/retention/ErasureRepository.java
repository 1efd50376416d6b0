package dev.polyview.service.retention;

import dev.polyview.service.database.SqlArrays;
import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.errors.NotFoundException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Owns the {@code erasure} table. */
@Component
class ErasureRepository {
    /** {@code fingerprints} are those of {@link Lineage}. The first is that of the actor's name. */
    record Entry(
            String dataset, int sequenceCount, List<String> fingerprints, List<String> fileHashes, Instant createdAt) {}

    private final JdbcClient sql;

    ErasureRepository(JdbcClient sql) {
        this.sql = sql;
    }

    void insert(UUID id, Entry entry) {
        sql.sql(
                        "insert into erasure (id, dataset, sequences, fingerprints, files, created_at) values (?, ?, ?, ?, ?, ?)")
                .params(
                        id,
                        entry.dataset,
                        entry.sequenceCount,
                        toArray(entry.fingerprints),
                        toArray(entry.fileHashes),
                        Timestamp.from(entry.createdAt))
                .update();
    }

    Entry getById(UUID id) {
        return sql.sql("select * from erasure where id = ?")
                .param(id)
                .query((row, _) -> mapEntry(row))
                .optional()
                .orElseThrow(() -> new NotFoundException("erasure", id));
    }

    private static String[] toArray(List<String> values) {
        return values.toArray(String[]::new);
    }

    /** Returns the dataset's erasures whose actor has not been restored, by id. */
    Map<UUID, Entry> findUnrestored(String dataset) {
        Map<UUID, Entry> entries = new HashMap<>();
        sql.sql("select * from erasure where dataset = ? and restored_at is null")
                .param(dataset)
                .query(row -> {
                    entries.put(row.getObject("id", UUID.class), mapEntry(row));
                });
        return entries;
    }

    void markRestored(List<UUID> ids) {
        sql.sql("update erasure set restored_at = now() where id = any(?)")
                .param(ids.toArray(UUID[]::new))
                .update();
    }

    private static Entry mapEntry(ResultSet row) throws SQLException {
        return new Entry(
                row.getString("dataset"),
                row.getInt("sequences"),
                SqlArrays.read(row, "fingerprints"),
                SqlArrays.read(row, "files"),
                row.getTimestamp("created_at").toInstant());
    }
}
