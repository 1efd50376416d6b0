package dev.polyview.service.streams;

import java.time.Duration;

/** Measures a wait that one thread starts and stops, and that another checks against a timeout. */
final class Stopwatch {
    private static final long STOPPED = Long.MIN_VALUE;

    private volatile long startNanos = STOPPED;

    void restart() {
        startNanos = System.nanoTime();
    }

    void stop() {
        startNanos = STOPPED;
    }

    /** Returns 0 while stopped. */
    long getElapsedNanos() {
        long currentStartNanos = startNanos;
        return currentStartNanos == STOPPED ? 0 : System.nanoTime() - currentStartNanos;
    }

    boolean exceeds(Duration timeout) {
        return getElapsedNanos() > timeout.toNanos();
    }
}
