package dev.polyview.service.evaluations;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.validation.EvaluationMetrics;
import dev.polyview.engine.validation.TimelineScore;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Minimum values for an evaluation's metrics. */
@Schema(
        name = "Gate",
        description = "The minimum metrics for an evaluation to pass, as fractions",
        example = "{\"accuracy\": 0.9, \"worstActor\": 0.8}")
public record QualityGate(
        @DecimalMin("0") @DecimalMax("1") @Nullable Double accuracy,

        @Schema(description = "The minimum for each actor's accuracy") @DecimalMin("0") @DecimalMax("1") @Nullable
        Double worstActor,

        @DecimalMin("0") @DecimalMax("1") @Nullable Double balancedAccuracy,
        @DecimalMin("0") @DecimalMax("1") @Nullable Double macroF1,

        @Schema(description = "For task timeline") @DecimalMin("0") @DecimalMax("1") @Nullable
        Double frameAccuracy,

        @Schema(description = "For task timeline") @DecimalMin("0") @DecimalMax("1") @Nullable
        Double meanRecall,

        @Schema(description = "For task timeline") @DecimalMin("0") @DecimalMax("1") @Nullable
        Double segmentF1) {

    private static final double TOLERANCE = 1e-9;

    @Schema(name = "Verdict")
    public record GateResult(
            boolean passed,
            @Schema(description = "The reasons for failure") List<String> reasons,
            QualityGate thresholds) {}

    void requireThresholdsFor(EvaluationTask task) {
        boolean hasClassificationThreshold =
                Stream.of(accuracy, worstActor, balancedAccuracy, macroF1).anyMatch(Objects::nonNull);
        boolean hasTimelineThreshold =
                Stream.of(frameAccuracy, meanRecall, segmentF1).anyMatch(Objects::nonNull);
        boolean isTimeline = task == EvaluationTask.TIMELINE;
        if (hasTimelineThreshold != isTimeline || hasClassificationThreshold == isTimeline) {
            throw new BadInputException(
                    "gate needs at least one of %s, and accepts no other metric for task %s",
                    isTimeline
                            ? "frameAccuracy, meanRecall and segmentF1"
                            : "accuracy, worstActor, balancedAccuracy and macroF1",
                    task);
        }
    }

    GateResult evaluate(EvaluationMetrics metrics, @Nullable TrainingOverlap trainingOverlap) {
        List<String> reasons = new ArrayList<>();
        checkThreshold("accuracy", metrics.accuracy(), accuracy, reasons);
        metrics.actorScores()
                .forEach(actor -> checkThreshold(
                        "the accuracy of '" + actor.actor() + "'", actor.accuracy(), worstActor, reasons));
        checkThreshold("balanced accuracy", metrics.balancedAccuracy(), balancedAccuracy, reasons);
        checkThreshold("macro F1", metrics.macroF1(), macroF1, reasons);
        TimelineScore timelineScore = metrics.timelineScore();
        checkThreshold("frame accuracy", timelineScore.computeFrameAccuracy(), frameAccuracy, reasons);
        checkThreshold("mean recall", timelineScore.computeMeanRecall(), meanRecall, reasons);
        checkThreshold("segment F1", timelineScore.computeSegmentF1(), segmentF1, reasons);
        if (trainingOverlap != null && !trainingOverlap.sequences().isEmpty()) {
            reasons.add("the model was trained on the recordings of %d test sequences"
                    .formatted(trainingOverlap.sequences().size()));
        }
        return new GateResult(reasons.isEmpty(), reasons, this);
    }

    private static void checkThreshold(
            String metric, @Nullable Double value, @Nullable Double minimum, List<String> reasons) {
        if (minimum != null && requireNonNull(value) < minimum - TOLERANCE) {
            reasons.add(String.format(Locale.ROOT, "%s is %.4f, below %s", metric, value, minimum));
        }
    }
}
