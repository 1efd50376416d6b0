package dev.polyview.service.jobs;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.MemoryEstimate;
import dev.polyview.service.config.MemoryBudget;
import org.springframework.stereotype.Component;

/** Reserves the memory of training from the {@link MemoryBudget}, and decides how many models train in parallel. */
@Component
public class JobMemoryLimiter {
    /** Additional fits use at most this fraction of the budget, so that they leave memory for predictions. */
    private static final double MAX_PARALLEL_FRACTION = 0.75;

    /** Reserved memory for {@code concurrentFits} models that train in parallel. Closing it releases the memory. */
    public record Reservation(int concurrentFits, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    private final MemoryBudget budget;

    JobMemoryLimiter(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Blocks until memory is available. If {@code requestedFits} exceed the limit, reserves as many as it allows. */
    public Reservation reserve(MemoryEstimate estimate, int requestedFits, TaskContext context) {
        long limitMegabytes = budget.capacityBytes() >> 20;
        long sharedMegabytes = (estimate.sharedBytes() >> 20) + 1;
        long megabytesPerFit = (estimate.bytesPerFit() >> 20) + 1;
        long minMegabytes = sharedMegabytes + megabytesPerFit;
        if (minMegabytes > limitMegabytes) {
            throw new BadInputException(
                    "the job's memory estimate of %,d MB exceeds the maximum of %,d MB; select fewer sequences or views, or start the service with -Xmx%dg in JAVA_OPTS",
                    minMegabytes, limitMegabytes, Math.ceilDiv(minMegabytes * 3 / 2, 1024));
        }
        int concurrentFits = Math.clamp(
                ((long) (MAX_PARALLEL_FRACTION * limitMegabytes) - sharedMegabytes) / megabytesPerFit,
                1,
                Math.max(1, requestedFits));
        MemoryBudget.Reservation reservation =
                budget.reserveForJob((sharedMegabytes + concurrentFits * megabytesPerFit) << 20, context);
        return new Reservation(concurrentFits, reservation::close);
    }
}
