package dev.polyview.service.config;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleConsumer;

/**
 * Runs the parallel loops of jobs, at a lower priority than predictions. The priority is cooperative: a job thread
 * pauses at its progress reports while a prediction is running. Other processes on the machine have no precedence.
 */
public final class JobExecutor {
    /**
     * A thread pauses for at most this multiple of its CPU time since the last pause, so jobs cannot starve. Elapsed time
     * would include waiting for the other threads of a parallel loop, whose pauses would then cause more pauses.
     */
    private static final int MAX_PAUSE_RATIO = 4;

    private static final long MAX_PAUSE_NANOS = Duration.ofMillis(200).toNanos();
    private static final long POLL_INTERVAL_NANOS = Duration.ofMillis(1).toNanos();
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final ThreadLocal<Long> LAST_RESUME_CPU_NANOS =
            ThreadLocal.withInitial(THREADS::getCurrentThreadCpuTime);

    private final int coreCount;
    private final ParallelExecutor parallelExecutor;
    private final RequestExecutor predictionExecutor;

    JobExecutor(int coreCount, RequestExecutor predictionExecutor) {
        this.coreCount = coreCount;
        parallelExecutor = new ParallelExecutor(coreCount);
        this.predictionExecutor = predictionExecutor;
    }

    public int coreCount() {
        return coreCount;
    }

    public TaskContext createContext(DoubleConsumer progressListener) {
        return new TaskContext(parallelExecutor, fraction -> {
            progressListener.accept(fraction);
            if (predictionExecutor.hasRunningTasks()) {
                yieldToPredictions();
            }
        });
    }

    private void yieldToPredictions() {
        long startNanos = System.nanoTime();
        long pauseNanos = Math.min(
                MAX_PAUSE_NANOS, MAX_PAUSE_RATIO * (THREADS.getCurrentThreadCpuTime() - LAST_RESUME_CPU_NANOS.get()));
        // A pause that is shorter than one poll is deferred, and the CPU time keeps accumulating.
        if (pauseNanos >= POLL_INTERVAL_NANOS) {
            while (predictionExecutor.hasRunningTasks() && System.nanoTime() - startNanos < pauseNanos) {
                LockSupport.parkNanos(POLL_INTERVAL_NANOS);
            }
            LAST_RESUME_CPU_NANOS.set(THREADS.getCurrentThreadCpuTime());
        }
    }
}
