package dev.polyview.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** The executor, progress reporting and cancellation of one computation. Results never depend on the context. */
public final class TaskContext {
    private final ParallelExecutor executor;
    private final DoubleConsumer progressListener;

    /**
     * Creates a context that reports progress.
     *
     * @param progressListener receives progress increments that sum to 1, from any thread, and throws to cancel the task
     */
    public TaskContext(ParallelExecutor executor, DoubleConsumer progressListener) {
        this.executor = executor;
        this.progressListener = progressListener;
    }

    /** Creates a context that ignores progress and is never cancelled. */
    public static TaskContext of(ParallelExecutor executor) {
        return new TaskContext(executor, _ -> {});
    }

    /** Returns the context of a step whose completion counts as {@code fraction} of this task's progress. */
    public TaskContext createSubtask(double fraction) {
        return new TaskContext(executor, increment -> progressListener.accept(increment * fraction));
    }

    public void reportProgress(double increment) {
        progressListener.accept(increment);
    }

    public void throwIfCancelled() {
        reportProgress(0);
    }

    /** Runs the iterations in parallel, and checks for cancellation before each. */
    public void forEach(int count, IntConsumer body) {
        executor.forEach(count, index -> {
            throwIfCancelled();
            body.accept(index);
        });
    }

    public <T> void forEachBatch(List<T> items, int batchSize, Consumer<List<T>> body) {
        forEach(
                Math.ceilDiv(items.size(), batchSize),
                batchIndex -> body.accept(
                        items.subList(batchIndex * batchSize, Math.min(items.size(), (batchIndex + 1) * batchSize))));
    }

    /** Computes the results in parallel, and returns them in index order. */
    public <R> List<R> map(int count, IntFunction<R> function) {
        List<R> results = new ArrayList<>(Collections.nCopies(count, null));
        forEach(count, index -> results.set(index, function.apply(index)));
        return results;
    }

    public <T, R> List<R> map(List<T> items, Function<T, R> function) {
        return map(items.size(), index -> function.apply(items.get(index)));
    }
}
