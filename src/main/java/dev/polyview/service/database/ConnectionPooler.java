package dev.polyview.service.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Supports a pooler such as PgBouncer, which may run each transaction in another server session. Prepared statements
 * and session settings then cannot be used, so the setting of {@code connection-init-sql} is made in each transaction.
 */
@Component
@ConditionalOnBooleanProperty(ConnectionPooler.DETECTED_PROPERTY)
public class ConnectionPooler implements TransactionExecutionListener {
    static final String DETECTED_PROPERTY = "database.pooler-detected";

    private static final int MAX_RETRY_COUNT = 3;

    /** The SQLSTATE codes of a server that is unreachable, or is still starting. */
    private static final Pattern UNAVAILABLE_SQL_STATES = Pattern.compile("08001|57P03");

    private final JdbcTemplate sql;

    ConnectionPooler(DataSource dataSource) {
        sql = new JdbcTemplate(dataSource);
    }

    /** Waits some seconds for the database, and returns the Spring properties that a pooler needs, if there is one. */
    public static Map<String, Object> detectProperties(DatabaseHandle database) {
        return database.embeddedServer() == null && isBehindPooler(database)
                ? Map.of(
                        DETECTED_PROPERTY,
                        true,
                        "spring.datasource.hikari.connection-init-sql",
                        "select 1",
                        "spring.datasource.hikari.data-source-properties.prepareThreshold",
                        0)
                : Map.of();
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable beginFailure) {
        if (beginFailure == null && !transaction.isReadOnly()) {
            try {
                sql.execute("set local idle_in_transaction_session_timeout = '2min'");
            } catch (DataAccessException _) {
                // An exception here would leave the transaction open. Its first statement reports the failure.
            }
        }
    }

    /** A pooler announces a process id of its own, because it routes cancellation requests. */
    private static boolean isBehindPooler(DatabaseHandle database) {
        for (int retryCount = 0; ; retryCount++) {
            try (Connection connection = database.dataSource().getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
                return row.next()
                        && row.getInt(1)
                                != connection.unwrap(PGConnection.class).getBackendPID();
            } catch (SQLException exception) {
                if (retryCount == MAX_RETRY_COUNT
                        || !UNAVAILABLE_SQL_STATES
                                .matcher(String.valueOf(exception.getSQLState()))
                                .matches()) {
                    throw new StartupException("Polyview could not start: " + exception.getMessage());
                }
                LockSupport.parkNanos(Duration.ofSeconds(1L << retryCount).toNanos());
            }
        }
    }
}
