package dev.polyview.service.evaluations;

import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.validation.ActorScore;
import dev.polyview.engine.validation.CalibrationMetrics;
import dev.polyview.engine.validation.ConfidenceInterval;
import dev.polyview.engine.validation.ConfusionMatrix;
import dev.polyview.engine.validation.CrossValidation;
import dev.polyview.engine.validation.EvaluationMetrics;
import dev.polyview.engine.validation.Protocol;
import dev.polyview.engine.validation.RecordingTimeline;
import dev.polyview.engine.validation.SequenceResult;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.snapshots.Snapshot;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Schema(
        name = "Evaluation",
        description = "The performance of a recipe on unseen actors, or of a stored model on a dataset")
record EvaluationReport(
        UUID id,
        EvaluationTask task,

        @Schema(
                description =
                        "The fraction of labelled time that the timelines label correctly. Null unless the task is timeline",
                example = "0.93")
        @Nullable
        Double frameAccuracy,

        @Schema(
                description = "The mean of the labels' frame recalls. Null unless the task is timeline",
                example = "0.9")
        @Nullable
        Double meanRecall,

        @Schema(
                description =
                        "The F1 score of segments at an intersection over union of 0.5. Null unless the task is timeline",
                example = "0.92")
        @Nullable
        Double segmentF1,

        @Schema(
                description = "The fraction of sequences that were classified correctly, averaged over restarts",
                example = "0.96")
        double accuracy,

        @Schema(
                description =
                        "The 95% confidence interval of the accuracy on unseen actors. Null if only one actor was tested")
        @Nullable
        ConfidenceInterval interval,

        @Schema(description = "The accuracy with each actor's worst restart", example = "0.95")
        double worst,

        @Schema(description = "The accuracy with each actor's median restart", example = "0.96")
        double median,

        @Schema(
                description =
                        "The accuracy with each actor's best restart. It is selected on test data, so it is optimistic",
                example = "0.97")
        double best,

        @Schema(description = "The mean of the labels' recalls", example = "0.96")
        double balancedAccuracy,

        @Schema(example = "0.96") double macroF1,

        @Schema(description = "The mean negative natural logarithm of the true label's probability", example = "0.2")
        double logLoss,

        @Schema(description = "The calibration of the probabilities and of unknown")
        CalibrationMetrics reliability,

        QualityGate.@Nullable GateResult gate,

        @Schema(description = "Threats to the validity of the metrics")
        List<String> warnings,

        List<ActorScore> actors,
        List<ConfusionMatrix.LabelScore> labels,

        @Schema(description = "A row for each true label and a column for each predicted one, summed over restarts")
        ConfusionMatrix confusion,

        List<EvaluationMetrics.FoldSummary> folds,

        @Schema(description = "The misclassified sequences, most frequent first")
        List<EvaluationMetrics.Misclassification> mistakes,

        List<SequenceResult> predictions,

        @Schema(
                description =
                        "The true and the predicted segments of each test recording. Empty unless the task is timeline")
        List<RecordingTimeline> recordings,

        Snapshot source,
        Recipe recipe,

        @Schema(description = "Null if a stored model was scored") @Nullable
        Protocol protocol,

        @Schema(description = "The stored model that was scored", example = "coach@3") @Nullable
        String model,

        @Nullable TrainingOverlap seen,
        long seed,
        int restarts,
        List<String> testViews,
        Instant createdAt) {

    EvaluationReport {
        // Stored reports of earlier releases lack the keys.
        task = Objects.requireNonNullElse(task, EvaluationTask.CLASSIFICATION);
        recordings = Objects.requireNonNullElse(recordings, List.of());
    }

    static EvaluationReport of(UUID id, EvaluationResult result) {
        EvaluationParameters parameters = result.parameters();
        CrossValidation crossValidation = parameters.crossValidation();
        EvaluationMetrics metrics = result.metrics();
        return new EvaluationReport(
                id,
                parameters.task(),
                metrics.timelineScore().computeFrameAccuracy(),
                metrics.timelineScore().computeMeanRecall(),
                metrics.timelineScore().computeSegmentF1(),
                metrics.accuracy(),
                metrics.accuracyInterval(),
                metrics.worstAccuracy(),
                metrics.medianAccuracy(),
                metrics.bestAccuracy(),
                metrics.balancedAccuracy(),
                metrics.macroF1(),
                metrics.logLoss(),
                metrics.calibration(),
                parameters.gate() == null ? null : parameters.gate().evaluate(metrics, result.trainingOverlap()),
                result.warnings(),
                metrics.actorScores(),
                metrics.labelScores(),
                metrics.confusionMatrix(),
                metrics.folds(),
                metrics.misclassifications(),
                metrics.predictions(),
                metrics.recordings(),
                parameters.source(),
                crossValidation.recipe(),
                parameters.model() == null ? crossValidation.protocol() : null,
                parameters.model() == null ? null : parameters.model().reference(),
                result.trainingOverlap(),
                crossValidation.seed(),
                crossValidation.restartCount(),
                crossValidation.testViews().stream().sorted().toList(),
                Timestamps.now());
    }
}
