package dev.polyview.service.database;

/** The service cannot start, for a reason that its operator can act on without a stack trace. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }
}
