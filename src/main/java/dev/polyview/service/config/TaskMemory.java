package dev.polyview.service.config;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.service.errors.SizeLimitException;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * The memory of a task that learns its needs as it runs. If more is not available at once, the task is aborted, and
 * restarted when it is. A task therefore never holds memory while it waits for more, and must be repeatable.
 */
public final class TaskMemory {
    private static final class InsufficientReservationException extends RuntimeException {
        private final long requiredBytes;

        InsufficientReservationException(long requiredBytes) {
            super(null, null, false, false);
            this.requiredBytes = requiredBytes;
        }
    }

    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;
    private final long limitBytes;

    private TaskMemory(MemoryBudget budget, MemoryBudget.Reservation reservation, long limitBytes) {
        this.budget = budget;
        this.reservation = reservation;
        this.limitBytes = limitBytes;
    }

    /** Runs one step of a job that holds no other reservation. */
    public static <T> T runForJob(MemoryBudget budget, TaskContext context, Function<TaskMemory, T> task) {
        return run(
                budget,
                budget.capacityBytes(),
                bytes -> bytes == 0 ? budget.createEmptyReservation(true) : budget.reserveForJob(bytes, context),
                task);
    }

    static <T> T runForRequest(MemoryBudget budget, Function<TaskMemory, T> task) {
        return run(
                budget,
                budget.getRequestLimitBytes(),
                bytes -> bytes == 0 ? budget.createEmptyReservation(false) : budget.reserveForRequest(bytes),
                task);
    }

    /** If the estimate was too low, the task is repeated with all of the budget, to tell whether it can ever fit. */
    private static <T> T run(
            MemoryBudget budget,
            long limitBytes,
            LongFunction<MemoryBudget.Reservation> reserver,
            Function<TaskMemory, T> task) {
        long initialBytes = 0;
        while (true) {
            try (MemoryBudget.Reservation reservation = reserver.apply(initialBytes)) {
                return task.apply(new TaskMemory(budget, reservation, limitBytes));
            } catch (InsufficientReservationException exception) {
                initialBytes = exception.requiredBytes;
            } catch (OutOfMemoryError _) {
                if (initialBytes == limitBytes) {
                    throw new SizeLimitException(
                            "the input needs more memory than the maximum of %,d MB; split the recording, or increase -Xmx in JAVA_OPTS",
                            limitBytes >> 20);
                }
                initialBytes = limitBytes;
            }
        }
    }

    /**
     * Grows the reservation to {@code heapBytes} in total. It never shrinks.
     *
     * @throws SizeLimitException if that much can never be available
     */
    public void require(long heapBytes) {
        MemoryBudget.requireWithinLimit(heapBytes, limitBytes);
        if (!budget.tryGrow(reservation, heapBytes)) {
            throw new InsufficientReservationException(heapBytes);
        }
    }

    /** Native memory is not limited by the heap, so it can make a task run alone, but never causes a rejection. */
    public void require(ExtractionMemory estimate) {
        require(Math.max(estimate.heapBytes(), Math.min(limitBytes, estimate.heapBytes() + estimate.nativeBytes())));
    }

    /**
     * Reserves the memory to extract several files, and returns the context to do so in. That context is
     * single-threaded if parallel extraction would exceed the limit.
     */
    public TaskContext requireAll(List<ExtractionMemory> files, TaskContext context) {
        ExtractionMemory parallel = ExtractionMemory.combine(files, ResourceConfiguration.CORE_COUNT);
        if (parallel.heapBytes() + parallel.nativeBytes() <= limitBytes) {
            require(parallel);
            return context;
        }
        require(ExtractionMemory.combine(files, 1));
        return new TaskContext(new ParallelExecutor(1), context::reportProgress);
    }
}
