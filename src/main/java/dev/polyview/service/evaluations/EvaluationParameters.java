package dev.polyview.service.evaluations;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.validation.CrossValidation;
import dev.polyview.service.snapshots.Snapshot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stored parameters of an evaluation. If {@code model} is set, it is scored without training, and only the recipe
 * and test views of {@code crossValidation} apply.
 */
public record EvaluationParameters(
        EvaluationTask task,
        Snapshot source,

        @JsonProperty("experiment") CrossValidation crossValidation,

        @Nullable ModelToScore model,
        @Nullable QualityGate gate) {

    public EvaluationParameters {
        // Stored jobs of earlier releases lack the key.
        task = Objects.requireNonNullElse(task, EvaluationTask.CLASSIFICATION);
    }

    /** The job owns the model's file, so that deleting the model does not fail the job. */
    public record ModelToScore(String reference, String fileHash) {}
}
