package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Measures how well predicted probabilities and the {@code unknown} flag indicate whether predictions are correct.
 *
 * @param calibrationError the expected calibration error: the absolute difference between mean top-label probability
 *     and accuracy in each of 15 equal-width probability bins, averaged with the bins' prediction counts as weights
 * @param unknownFraction the fraction of predictions that are flagged as unknown
 * @param knownAccuracy the accuracy of the predictions that are not flagged as unknown, or null if there are none
 * @param coverage points on the curve of accuracy against coverage, in descending order of coverage
 */
public record CalibrationMetrics(
        double calibrationError,
        @JsonProperty("unknownShare") double unknownFraction,
        @Nullable Double knownAccuracy,
        List<Coverage> coverage) {
    private static final int BIN_COUNT = 15;
    private static final int[] COVERAGE_PERCENTAGES = {100, 95, 90, 80, 70, 60, 50};

    /**
     * The accuracy of the most confident {@code retainedFraction} of all predictions, the lowest of whose probabilities
     * is {@code minProbability}.
     */
    public record Coverage(
            @JsonProperty("answered") double retainedFraction,
            @JsonProperty("leastProbability") double minProbability,
            double accuracy) {}

    static CalibrationMetrics of(List<SequenceResult> results) {
        double[] errorSumsByBin = new double[BIN_COUNT];
        results.forEach(result -> errorSumsByBin[Math.min(BIN_COUNT - 1, (int) (result.probability() * BIN_COUNT))] +=
                result.probability() - (result.isCorrect() ? 1 : 0));
        List<SequenceResult> knownResults =
                results.stream().filter(result -> !result.unknown()).toList();
        List<SequenceResult> byDescendingProbability = results.stream()
                .sorted(Comparator.comparingDouble(result -> -result.probability()))
                .toList();
        return new CalibrationMetrics(
                Arrays.stream(errorSumsByBin).map(Math::abs).sum() / results.size(),
                (double) (results.size() - knownResults.size()) / results.size(),
                knownResults.isEmpty() ? null : computeAccuracy(knownResults),
                Arrays.stream(COVERAGE_PERCENTAGES)
                        .mapToObj(percent -> {
                            List<SequenceResult> retained = byDescendingProbability.subList(
                                    0, (int) Math.ceilDiv((long) percent * byDescendingProbability.size(), 100));
                            return new Coverage(
                                    percent / 100.0, retained.getLast().probability(), computeAccuracy(retained));
                        })
                        .toList());
    }

    static double computeAccuracy(List<SequenceResult> results) {
        return (double) results.stream().filter(SequenceResult::isCorrect).count() / results.size();
    }
}
