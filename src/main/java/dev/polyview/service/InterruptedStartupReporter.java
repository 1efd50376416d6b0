package dev.polyview.service;

import dev.polyview.service.database.ShutdownGuard;
import org.springframework.boot.SpringBootExceptionReporter;

/** Suppresses the stack trace of a start-up that fails because a signal is ending the process. */
final class InterruptedStartupReporter implements SpringBootExceptionReporter {
    @Override
    public boolean reportException(Throwable failure) {
        return ShutdownGuard.isShuttingDown();
    }
}
