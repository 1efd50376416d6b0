package dev.polyview.engine.recognition;

import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * A model's output for one sequence.
 *
 * @param label the most probable label
 * @param unknownReason null if the label is reliable
 * @param familiarity the fraction of held-out training sequences with at least this sequence's novelty score, so a low
 *     value suggests a novel action; null without per-view classifiers
 * @param probabilities by label, in descending order
 * @param viewWeights the weight of each of the model's views; 0 if the view is missing or excluded
 * @param viewWarnings the likely cause, for each view that is excluded as out of range
 * @param repetitionSeconds the time at which each repetition ends; null if the action does not repeat, and in cross-validation
 */
public record Prediction(
        String label,
        @Nullable UnknownReason unknownReason,
        @Nullable Double familiarity,
        SequencedMap<String, Double> probabilities,
        SequencedMap<String, Double> viewWeights,
        Map<String, String> viewWarnings,
        @Nullable List<Double> repetitionSeconds) {

    Prediction withRepetitions(@Nullable List<Double> seconds) {
        return new Prediction(label, unknownReason, familiarity, probabilities, viewWeights, viewWarnings, seconds);
    }

    public double probability() {
        return probabilities.firstEntry().getValue();
    }

    public boolean unknown() {
        return unknownReason != null;
    }
}
