package dev.polyview.testsupport;

import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Holds a lock in a second connection until it is closed, so that a test can force an interleaving of requests. */
public final class DatabaseLock implements AutoCloseable {
    private final Connection connection;
    private final JdbcClient sql;

    /** Runs {@code statement}, which takes the lock, in the shared server's database. */
    public DatabaseLock(String statement, Object... parameters) throws SQLException {
        this(TestDatabase.getSharedHandle().dataSource(), statement, parameters);
    }

    public DatabaseLock(DataSource database, String statement, Object... parameters) throws SQLException {
        connection = database.getConnection();
        connection.setAutoCommit(false);
        sql = JdbcClient.create(database);
        try (PreparedStatement lockStatement = connection.prepareStatement(statement)) {
            new ArgumentPreparedStatementSetter(parameters).setValues(lockStatement);
            lockStatement.execute();
        }
    }

    /** Starts {@code action} on a new thread, and returns when it has finished or a statement that contains {@code sqlFragment} waits for a lock. */
    public <T> Future<T> startUntilBlocked(String sqlFragment, Callable<T> action) {
        int initialCount = countBlockedStatements(sqlFragment);
        FutureTask<T> task = new FutureTask<>(action);
        Thread.ofVirtual().start(task);
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> task.isDone() || countBlockedStatements(sqlFragment) > initialCount);
        return task;
    }

    public void waitForBlockedStatement(String sqlFragment) {
        await().pollInterval(Duration.ofMillis(10)).until(() -> countBlockedStatements(sqlFragment) > 0);
    }

    public void waitUntilBlockedOrDone(String sqlFragment, Future<?> task) {
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> task.isDone() || countBlockedStatements(sqlFragment) > 0);
    }

    private int countBlockedStatements(String sqlFragment) {
        return sql.sql("select count(*) from pg_stat_activity where wait_event_type = 'Lock' and strpos(query, ?) > 0")
                .param(sqlFragment)
                .query(Integer.class)
                .single();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
