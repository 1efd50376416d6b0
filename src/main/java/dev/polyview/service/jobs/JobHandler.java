package dev.polyview.service.jobs;

import dev.polyview.engine.TaskContext;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Implements one kind of background job. A job can be attempted several times, so it must change nothing that users
 * see before its result is published.
 *
 * @param <P> the job's parameters, which are resolved at submission and stored as JSON in {@code job.plan}
 */
public interface JobHandler<P> {
    /** The id and API path of the resource that a job created. */
    record Result(String id, String path) {}

    /** The resources that a job uses. Access to the job follows the dataset, or the model if there is no dataset. */
    record Subject(@Nullable String dataset, @Nullable String model) {
        public static Subject ofDataset(String name) {
            return new Subject(name, null);
        }
    }

    /** Returns the value of {@code job.kind}, which the API and metric tags also show. */
    String kind();

    Class<P> parametersType();

    Subject getSubject(P parameters);

    /**
     * Computes the result, and returns the step that publishes it. That step runs at most once, in the transaction that
     * finishes the job. Blobs that {@code jobId} owns are released afterwards.
     */
    Supplier<Result> run(UUID jobId, P parameters, TaskContext context);
}
