package dev.polyview.service.errors;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.CannotCreateTransactionException;

/** A database or disk failure that the request or job did not cause, so that a retry can succeed. */
public enum TransientFailure {
    DATABASE("the database is unavailable; retry later"),
    DISK("a disk is full; retry after freeing space");

    /** The SQLSTATE codes of connection loss, deadlock, insufficient resources, shutdown and failover. */
    private static final Pattern TRANSIENT_SQL_STATES = Pattern.compile("(08|40|53|57|58).*|25P03|25006");

    private static final String DISK_FULL_SQL_STATE = "53100";
    private static final Pattern DISK_FULL_MESSAGE = Pattern.compile("No space left on device|Disk quota exceeded");

    private final String detail;

    TransientFailure(String detail) {
        this.detail = detail;
    }

    /** Inspects the whole cause chain, and returns empty for any other kind of failure. */
    public static Optional<TransientFailure> classifyFailure(Throwable failure) {
        boolean isTransient = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String sqlState = cause instanceof SQLException exception ? String.valueOf(exception.getSQLState()) : "";
            if (sqlState.equals(DISK_FULL_SQL_STATE)
                    || (cause instanceof IOException
                            && DISK_FULL_MESSAGE
                                    .matcher(String.valueOf(cause.getMessage()))
                                    .find())) {
                return Optional.of(DISK);
            }
            isTransient |= TRANSIENT_SQL_STATES.matcher(sqlState).matches()
                    || cause instanceof SQLTransientException
                    || cause instanceof DataAccessResourceFailureException
                    || cause instanceof CannotCreateTransactionException
                    // The pool closes a broken connection, so the rollback fails and masks the original error.
                    || (cause instanceof SQLException && "Connection is closed".equals(cause.getMessage()));
        }
        return isTransient ? Optional.of(DATABASE) : Optional.empty();
    }

    public Problem toProblem() {
        return Problem.of(HttpStatus.SERVICE_UNAVAILABLE, detail);
    }
}
