package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Metrics over the test sequences of all folds. Means over actors are weighted by sequence count.
 *
 * @param accuracy the mean over restarts
 * @param accuracyInterval null if there is only one test actor
 * @param worstAccuracy the mean over actors of the accuracy of each actor's worst restart
 * @param medianAccuracy the mean over actors of each actor's median accuracy over restarts
 * @param bestAccuracy the mean over actors of the accuracy of each actor's best restart. That restart is selected on
 *     test data, so the value is optimistically biased
 * @param balancedAccuracy the unweighted mean of the labels' recalls
 * @param logLoss the mean negative natural logarithm of the probability of the true label
 * @param predictions one result for each sequence and restart, sorted by actor and sequence
 * @param recordings sorted by actor; empty unless timelines were tested
 */
public record EvaluationMetrics(
        double accuracy,
        @Nullable ConfidenceInterval accuracyInterval,
        double worstAccuracy,
        double medianAccuracy,
        double bestAccuracy,
        double balancedAccuracy,
        double macroF1,
        double logLoss,
        CalibrationMetrics calibration,
        List<ActorScore> actorScores,
        List<ConfusionMatrix.LabelScore> labelScores,
        ConfusionMatrix confusionMatrix,
        List<FoldSummary> folds,
        List<Misclassification> misclassifications,
        List<SequenceResult> predictions,
        List<RecordingTimeline> recordings,
        TimelineScore timelineScore,
        List<String> warnings) {

    /** Keeps the log loss finite if the true label is absent from the training set, and so has probability 0. */
    private static final double MIN_PROBABILITY = 1e-15;

    /** A fold's name, its number of test sequences, and the number of components of its fusion. */
    public record FoldSummary(
            String name,
            int sequenceCount,
            @JsonProperty("components") int componentCount) {}

    /**
     * An incorrect prediction for one sequence.
     *
     * @param label the true label
     * @param restartCount the number of restarts that predicted {@code predictedLabel}
     * @param probability the mean probability of {@code predictedLabel} over those restarts
     */
    public record Misclassification(
            String sequence,
            String actor,
            String label,
            @JsonProperty("predicted") String predictedLabel,
            @JsonProperty("restarts") int restartCount,
            double probability) {}

    /**
     * Aggregates the folds. {@code assignedSequenceCount} includes test sequences skipped for having no usable view.
     */
    static EvaluationMetrics of(List<FoldResult> folds, int assignedSequenceCount) {
        List<SequenceResult> results = folds.stream()
                .flatMap(fold -> fold.results().stream())
                .sorted(Comparator.comparing(SequenceResult::actor).thenComparing(SequenceResult::sequence))
                .toList();
        if (results.isEmpty()) {
            throw new BadInputException("no test sequence has a view that is both in the model and in testViews");
        }
        int testedSequenceCount =
                folds.stream().mapToInt(FoldResult::sequenceCount).sum();
        int restartCount = results.size() / testedSequenceCount;
        List<RecordingTimeline> recordings = folds.stream()
                .flatMap(fold -> fold.recordings().stream())
                .sorted(Comparator.comparing(RecordingTimeline::actor))
                .toList();
        TimelineScore timelineScore = TimelineScore.of(recordings);
        if (!recordings.isEmpty() && timelineScore.computeFrameAccuracy() == null) {
            throw new BadInputException("timelines are scored every 0.04 s, but all test sequences are shorter");
        }
        Map<String, List<RecordingTimeline>> recordingsByActor =
                recordings.stream().collect(Collectors.groupingBy(RecordingTimeline::actor));
        List<ActorScore> actorScores = groupResults(results, SequenceResult::actor)
                .map(actorResults -> ActorScore.of(
                        actorResults,
                        restartCount,
                        TimelineScore.of(recordingsByActor.getOrDefault(
                                actorResults.getFirst().actor(), List.of()))))
                .toList();
        ConfusionMatrix confusionMatrix = ConfusionMatrix.of(results);
        List<ConfusionMatrix.LabelScore> labelScores = confusionMatrix.computeLabelScores(restartCount, timelineScore);
        return new EvaluationMetrics(
                CalibrationMetrics.computeAccuracy(results),
                ConfidenceInterval.ofProportion(computeScoresByActor(results)),
                computeWeightedMean(actorScores, ActorScore::worstAccuracy),
                computeWeightedMean(actorScores, ActorScore::medianAccuracy),
                computeWeightedMean(actorScores, ActorScore::bestAccuracy),
                computeMean(labelScores, ConfusionMatrix.LabelScore::recall),
                computeMean(labelScores, ConfusionMatrix.LabelScore::f1),
                computeMean(
                        results, result -> -StrictMath.log(Math.max(MIN_PROBABILITY, result.trueLabelProbability()))),
                CalibrationMetrics.of(results),
                actorScores,
                labelScores,
                confusionMatrix,
                folds.stream()
                        .map(fold -> new FoldSummary(fold.name(), fold.sequenceCount(), fold.componentCount()))
                        .toList(),
                findMisclassifications(results),
                results,
                recordings,
                timelineScore,
                collectWarnings(folds, recordings, assignedSequenceCount - testedSequenceCount));
    }

    /** Returns, for each actor and each of the actor's sequences, the fraction of restarts that were correct. */
    static List<double[]> computeScoresByActor(List<SequenceResult> results) {
        return groupResults(results, SequenceResult::actor)
                .map(actorResults -> groupResults(actorResults, SequenceResult::sequence)
                        .mapToDouble(CalibrationMetrics::computeAccuracy)
                        .toArray())
                .toList();
    }

    /** Returns the misclassifications in descending order of restart count, and then of probability. */
    private static List<Misclassification> findMisclassifications(List<SequenceResult> results) {
        return groupResults(
                        results.stream().filter(result -> !result.isCorrect()).toList(),
                        result -> List.of(result.sequence(), result.predictedLabel()))
                .map(group -> new Misclassification(
                        group.getFirst().sequence(),
                        group.getFirst().actor(),
                        group.getFirst().label(),
                        group.getFirst().predictedLabel(),
                        group.size(),
                        computeMean(group, SequenceResult::probability)))
                .sorted(Comparator.comparingInt(Misclassification::restartCount)
                        .thenComparingDouble(Misclassification::probability)
                        .reversed())
                .toList();
    }

    private static List<String> collectWarnings(
            List<FoldResult> folds, List<RecordingTimeline> recordings, int skippedSequenceCount) {
        List<String> warnings = folds.stream()
                .flatMap(fold -> fold.warnings().stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        for (FoldResult fold : folds) {
            fold.results().stream()
                    .map(SequenceResult::label)
                    .distinct()
                    .filter(label -> !fold.trainingLabels().contains(label))
                    .forEach(label -> warnings.add(
                            "The model of fold '%s' had no training sequence with the label '%s', so test sequences with that label count as errors."
                                    .formatted(fold.name(), label)));
        }
        if (skippedSequenceCount > 0) {
            warnings.add(
                    skippedSequenceCount
                            + " test sequences were skipped because they have no view that is both in the model and in testViews.");
        }
        if (!recordings.isEmpty()
                && recordings.stream()
                        .allMatch(recording -> recording.trueSegments().size() == 1)) {
            warnings.add(
                    "Each test recording has only one sequence, so the timeline metrics do not measure changes from one action to another.");
        }
        return warnings;
    }

    private static Stream<List<SequenceResult>> groupResults(
            List<SequenceResult> results, Function<SequenceResult, Object> key) {
        return results.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }

    private static <T> double computeMean(List<T> items, ToDoubleFunction<T> metric) {
        return items.stream().mapToDouble(metric).average().orElseThrow();
    }

    private static double computeWeightedMean(List<ActorScore> actorScores, ToDoubleFunction<ActorScore> metric) {
        return actorScores.stream()
                        .mapToDouble(actor -> metric.applyAsDouble(actor) * actor.sequenceCount())
                        .sum()
                / actorScores.stream().mapToInt(ActorScore::sequenceCount).sum();
    }
}
