package dev.polyview.service.jobs;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;

/** Sums the progress increments of a task's threads, reports the total at a limited rate, and cancels the task. */
final class ProgressReporter implements DoubleConsumer {
    private final long intervalNanos;
    private final DoublePredicate heartbeat;
    private final BooleanSupplier isPastShutdownDeadline;
    private final DoubleAdder totalProgress = new DoubleAdder();
    private final AtomicLong lastReportNanos = new AtomicLong(System.nanoTime());
    private volatile boolean cancelled;

    /** The parameters are those of {@link WorkerState#createTaskContext}. */
    ProgressReporter(Duration interval, DoublePredicate heartbeat, BooleanSupplier isPastShutdownDeadline) {
        intervalNanos = interval.toNanos();
        this.heartbeat = heartbeat;
        this.isPastShutdownDeadline = isPastShutdownDeadline;
    }

    @Override
    public void accept(double increment) {
        totalProgress.add(increment);
        long previousNanos = lastReportNanos.get();
        long nowNanos = System.nanoTime();
        if (nowNanos - previousNanos > intervalNanos
                && lastReportNanos.compareAndSet(previousNanos, nowNanos)
                && !heartbeat.test(totalProgress.sum())) {
            cancelled = true;
        }
        if (cancelled || isPastShutdownDeadline.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}
