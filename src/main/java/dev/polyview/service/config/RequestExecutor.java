package dev.polyview.service.config;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;

/**
 * Runs a request's computation on the calling thread, with its parallel loops on idle cores. It limits concurrency, so
 * that a burst of requests increases latency and not memory use.
 */
public final class RequestExecutor {
    private final TaskContext context;
    private final MemoryBudget budget;
    private final int maxConcurrency;
    private final Semaphore permits;
    private final AtomicInteger immediateTaskCount = new AtomicInteger();

    RequestExecutor(ParallelExecutor parallelExecutor, MemoryBudget budget, int maxConcurrency) {
        this.budget = budget;
        context = TaskContext.of(parallelExecutor);
        this.maxConcurrency = maxConcurrency;
        permits = new Semaphore(maxConcurrency, true);
    }

    /**
     * Blocks until a permit is available, and returns the task's result. The task must be repeatable: see
     * {@link TaskMemory}. It holds no permit while it waits for memory.
     */
    public <T> T execute(BiFunction<TaskContext, TaskMemory, T> task) {
        return TaskMemory.runForRequest(budget, memory -> {
            permits.acquireUninterruptibly();
            try {
                return task.apply(context, memory);
            } finally {
                permits.release();
            }
        });
    }

    /** Runs a task whose memory is already reserved, without waiting for a permit. Jobs pause for it as for any other. */
    public void executeImmediately(Runnable task) {
        immediateTaskCount.incrementAndGet();
        try {
            task.run();
        } finally {
            immediateTaskCount.decrementAndGet();
        }
    }

    boolean hasRunningTasks() {
        return immediateTaskCount.get() > 0 || permits.availablePermits() < maxConcurrency;
    }
}
