package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.math.Median;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The accuracy on one test actor's sequences, and its distribution over restarts.
 *
 * @param accuracy the mean over restarts
 * @param frameAccuracy like {@code meanRecall} and {@code segmentF1}, null unless timelines were tested
 */
public record ActorScore(
        String actor,
        int sequenceCount,
        double accuracy,
        @JsonProperty("worst") double worstAccuracy,
        @JsonProperty("median") double medianAccuracy,
        @JsonProperty("best") double bestAccuracy,
        @JsonProperty("restarts") List<Double> restartAccuracies,
        @Nullable Double frameAccuracy,
        @Nullable Double meanRecall,
        @Nullable Double segmentF1) {
    /** Aggregates all results of one actor: one for each sequence and restart. */
    static ActorScore of(List<SequenceResult> results, int restartCount, TimelineScore timelineScore) {
        int sequenceCount = results.size() / restartCount;
        int[] correctCounts = new int[restartCount];
        results.forEach(result -> correctCounts[result.restartIndex()] += result.isCorrect() ? 1 : 0);
        List<Double> accuracies = Arrays.stream(correctCounts)
                .mapToObj(count -> (double) count / sequenceCount)
                .toList();
        return new ActorScore(
                results.getFirst().actor(),
                sequenceCount,
                (double) Arrays.stream(correctCounts).sum() / results.size(),
                Collections.min(accuracies),
                Median.of(accuracies.stream().mapToDouble(Double::doubleValue)),
                Collections.max(accuracies),
                accuracies,
                timelineScore.computeFrameAccuracy(),
                timelineScore.computeMeanRecall(),
                timelineScore.computeSegmentF1());
    }
}
