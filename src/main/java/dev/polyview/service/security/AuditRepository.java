package dev.polyview.service.security;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Owns the {@code audit} table. An entry is written before its change, so a crash leaves no unlogged change. */
@Component
class AuditRepository {
    private static final Logger LOG = LoggerFactory.getLogger(AuditRepository.class);
    /** The change's commit flushes earlier writes, so audit writes need not wait for the disk. */
    private static final String ASYNCHRONOUS_COMMIT = "set_config('synchronous_commit', 'off', true)";

    private final JdbcClient sql;

    AuditRepository(JdbcClient sql) {
        this.sql = sql;
    }

    long insertEntry(Caller caller, String operation, String path, String requestId) {
        return sql.sql(
                        "insert into audit (caller, operation, path, request_id) values (?, ?, ?, ?) returning position, "
                                + ASYNCHRONOUS_COMMIT)
                .params(caller.name(), operation, path, requestId)
                .query((row, _) -> row.getLong(1))
                .single();
    }

    void completeEntry(long position, int status, @Nullable String createdPath) {
        try {
            sql.sql("update audit set status = ?, made = ? where position = ? returning " + ASYNCHRONOUS_COMMIT)
                    .param(status)
                    .param(createdPath)
                    .param(position)
                    .query()
                    .listOfRows();
        } catch (DataAccessException exception) {
            LOG.warn("Audit entry {} could not be given its status {}: {}", position, status, exception.getMessage());
        }
    }

    List<AuditEntry> findBefore(long position, int limit) {
        return sql.sql(
                        "select position, at as time, caller, operation, path, request_id, status, made as created_path from audit where position < ? order by position desc limit ?")
                .params(position, limit)
                .query(new DataClassRowMapper<>(AuditEntry.class))
                .list();
    }
}
