package dev.polyview.service.evaluations;

import dev.polyview.engine.validation.EvaluationMetrics;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A computed evaluation that has not been stored yet. */
public record EvaluationResult(
        EvaluationParameters parameters,
        EvaluationMetrics metrics,
        @Nullable TrainingOverlap trainingOverlap,
        List<String> warnings) {

    public static String formatPath(UUID id) {
        return "/v1/evaluations/" + id;
    }
}
