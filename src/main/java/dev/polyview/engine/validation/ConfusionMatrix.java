package dev.polyview.engine.validation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A confusion matrix, summed over restarts.
 *
 * @param labels the sorted labels of the rows and columns
 * @param counts one row for each true label, and one column for each predicted label
 */
public record ConfusionMatrix(List<String> labels, List<List<Integer>> counts) {
    /**
     * The metrics of one label.
     *
     * @param precision null if the label was never predicted
     * @param frameRecall the frame accuracy of timelines on the label's spans; null unless timelines were tested
     */
    public record LabelScore(
            String label,
            int sequenceCount,
            @Nullable Double precision,
            double recall,
            double f1,
            @Nullable Double frameRecall) {}

    static ConfusionMatrix of(List<SequenceResult> results) {
        List<String> labels = results.stream()
                .flatMap(result -> Stream.of(result.label(), result.predictedLabel()))
                .distinct()
                .sorted()
                .toList();
        int[][] counts = new int[labels.size()][labels.size()];
        for (SequenceResult result : results) {
            counts[Collections.binarySearch(labels, result.label())][
                    Collections.binarySearch(labels, result.predictedLabel())]++;
        }
        return new ConfusionMatrix(
                labels,
                Arrays.stream(counts)
                        .map(row -> Arrays.stream(row).boxed().toList())
                        .toList());
    }

    /** Returns the metrics of each label that is the true label of at least one test sequence. */
    List<LabelScore> computeLabelScores(int restartCount, TimelineScore timelineScore) {
        List<LabelScore> scores = new ArrayList<>();
        for (int labelIndex = 0; labelIndex < labels.size(); labelIndex++) {
            double correctCount = counts.get(labelIndex).get(labelIndex);
            int actualCount = 0;
            int predictedCount = 0;
            for (int otherIndex = 0; otherIndex < labels.size(); otherIndex++) {
                actualCount += counts.get(labelIndex).get(otherIndex);
                predictedCount += counts.get(otherIndex).get(labelIndex);
            }
            if (actualCount > 0) {
                scores.add(new LabelScore(
                        labels.get(labelIndex),
                        actualCount / restartCount,
                        predictedCount == 0 ? null : correctCount / predictedCount,
                        correctCount / actualCount,
                        2 * correctCount / (actualCount + predictedCount),
                        timelineScore.computeRecall(labels.get(labelIndex))));
            }
        }
        return scores;
    }
}
