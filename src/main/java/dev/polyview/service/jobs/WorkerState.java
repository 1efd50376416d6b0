package dev.polyview.service.jobs;

import com.github.kagkarlsson.scheduler.Scheduler;
import dev.polyview.engine.TaskContext;
import dev.polyview.service.config.JobExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tracks the jobs that run on this instance, and their deadline during shutdown. */
@Component
public class WorkerState {
    /** How long running jobs may continue after shutdown begins. They are then requeued. */
    private static final Duration SHUTDOWN_GRACE_PERIOD = Duration.ofSeconds(10);

    /** A job holds one permit, or all of them if it runs exclusively. The count exceeds any scheduler pool size. */
    private static final int PERMIT_COUNT = 1000;

    private final JobExecutor executor;
    private final Semaphore permits = new Semaphore(PERMIT_COUNT, true);
    private volatile @Nullable Instant shutdownDeadline;

    WorkerState(JobExecutor executor) {
        this.executor = executor;
    }

    /**
     * Creates a context that cancels its task at the shutdown deadline, or when {@code heartbeat} returns false.
     *
     * @param heartbeat receives the total progress, from 0 to 1, at most once in each {@code interval}
     */
    public TaskContext createTaskContext(Duration interval, DoublePredicate heartbeat) {
        return executor.createContext(new ProgressReporter(interval, heartbeat, this::isPastShutdownDeadline));
    }

    /** Returns whether no job is running and shutdown has not begun. */
    public boolean isIdle() {
        return permits.availablePermits() == PERMIT_COUNT && shutdownDeadline == null;
    }

    /** An exclusive job waits for the running jobs to finish, and blocks others from starting. */
    <T> T runJob(boolean exclusive, Supplier<T> job) {
        int permitCount = exclusive ? PERMIT_COUNT : 1;
        permits.acquireUninterruptibly(permitCount);
        try {
            return job.get();
        } finally {
            permits.release(permitCount);
        }
    }

    @EventListener
    void beginShutdown(ContextClosedEvent event) {
        shutdownDeadline = Instant.now().plus(SHUTDOWN_GRACE_PERIOD);
        // Injecting the scheduler would form a cycle, because its task depends on this bean.
        event.getApplicationContext().getBean(Scheduler.class).pause();
    }

    private boolean isPastShutdownDeadline() {
        Instant deadline = shutdownDeadline;
        return deadline != null && Instant.now().isAfter(deadline);
    }
}
