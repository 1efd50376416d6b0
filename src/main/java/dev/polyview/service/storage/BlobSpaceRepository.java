package dev.polyview.service.storage;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.stereotype.Component;

/** Measures and reclaims the space of deleted blobs. */
@Component
class BlobSpaceRepository {
    private final JdbcTemplate sql;
    private final JdbcTemplate unpooledSql;

    BlobSpaceRepository(JdbcTemplate sql, JdbcConnectionDetails database) {
        this.sql = sql;
        unpooledSql = new JdbcTemplate(new DriverManagerDataSource(
                database.getJdbcUrl(),
                Objects.requireNonNullElse(database.getUsername(), ""),
                Objects.requireNonNullElse(database.getPassword(), "")));
    }

    long measureDatabaseBytes() {
        return requireNonNull(sql.queryForObject("select pg_database_size(current_database())", Long.class));
    }

    /** Returns the table's size beyond that of its blobs, allowing 4% and 2 kB each for headers and indices.
     *
     * @param unwrittenBytes the size of the current transaction's blobs whose chunks have not been inserted yet
     */
    long estimateReusableBytes(long unwrittenBytes) {
        return requireNonNull(sql.queryForObject(
                "select greatest(0, pg_total_relation_size('blob_chunk') - coalesce(sum(1.04 * size + 2048), 0) + 1.04 * ?)::bigint from blob",
                Long.class,
                unwrittenBytes));
    }

    /** Returns the size of the write-ahead log that has been written since the last checkpoint began. */
    long measureUncheckpointedBytes() {
        return requireNonNull(sql.queryForObject(
                "select (pg_current_wal_insert_lsn() - redo_lsn)::bigint from pg_control_checkpoint()", Long.class));
    }

    void forceCheckpoint() {
        sql.execute("checkpoint");
    }

    /** Uses a connection of its own, because a vacuum cannot run in the caller's transaction. */
    void vacuum() {
        unpooledSql.execute("vacuum blob_chunk");
    }
}
