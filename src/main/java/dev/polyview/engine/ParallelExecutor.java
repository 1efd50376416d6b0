package dev.polyview.engine;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs nested parallel loops on the calling thread and on idle cores.
 *
 * <p>A fork-join pool is unsuitable: a worker that waits for an inner loop may steal another outer iteration, so any
 * number of cross-validation folds could be in memory at once. Here a waiting thread starts no other iteration.
 */
public final class ParallelExecutor {
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("parallel-loop-", 1).daemon().factory());

    private final AtomicInteger idleCoreCount;

    public ParallelExecutor(int coreCount) {
        idleCoreCount = new AtomicInteger(coreCount - 1);
    }

    /**
     * Calls {@code body} for each index below {@code count}, and returns when no iteration is running. The first
     * exception prevents further iterations from starting, and is rethrown.
     */
    void forEach(int count, IntConsumer body) {
        Loop loop = new Loop(count, body);
        Semaphore finishedHelpers = new Semaphore(0);
        int helperCount = 0;
        while (helperCount < count - 1
                && idleCoreCount.getAndUpdate(idleCount -> idleCount > 0 ? idleCount - 1 : idleCount) > 0) {
            helperCount++;
            threads.execute(() -> {
                loop.runIterations();
                idleCoreCount.incrementAndGet();
                finishedHelpers.release();
            });
        }
        loop.runIterations();
        if (!finishedHelpers.tryAcquire(helperCount)) {
            // The caller's core is available to other loops while it waits.
            idleCoreCount.incrementAndGet();
            finishedHelpers.acquireUninterruptibly(helperCount);
            idleCoreCount.decrementAndGet();
        }
        loop.rethrowFailure();
    }

    private static final class Loop {
        private final int count;
        private final IntConsumer body;
        private final AtomicInteger nextIndex = new AtomicInteger();
        private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

        Loop(int count, IntConsumer body) {
            this.count = count;
            this.body = body;
        }

        void runIterations() {
            try {
                for (int index = nextIndex.getAndIncrement(); index < count; index = nextIndex.getAndIncrement()) {
                    body.accept(index);
                }
            } catch (RuntimeException | Error throwable) {
                failure.compareAndSet(null, throwable);
                nextIndex.set(count);
            }
        }

        void rethrowFailure() {
            Throwable throwable = failure.get();
            if (throwable instanceof RuntimeException exception) {
                throw exception;
            }
            if (throwable instanceof Error error) {
                throw error;
            }
        }
    }
}
