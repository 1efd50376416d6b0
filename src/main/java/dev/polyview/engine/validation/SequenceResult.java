package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.recognition.Prediction;
import dev.polyview.engine.recognition.Sequence;
import org.jspecify.annotations.Nullable;

/**
 * The prediction of one restart's model for one test sequence.
 *
 * @param restartIndex zero-based
 * @param label the true label
 * @param probability the probability of {@code predictedLabel}
 * @param trueLabelProbability the probability of {@code label}; 0 if the model was not trained on that label
 * @param unknown whether the model flagged the prediction as unreliable
 * @param familiarity the empirical p-value of the novelty test, low for a novel action; null if the model has no view
 *     ensemble
 */
public record SequenceResult(
        String sequence,
        String actor,
        @JsonProperty("restart") int restartIndex,
        String label,
        @JsonProperty("predicted") String predictedLabel,
        double probability,
        @JsonProperty("labelProbability") double trueLabelProbability,
        boolean unknown,
        @Nullable Double familiarity) {
    static SequenceResult of(Sequence sequence, int restartIndex, Prediction prediction) {
        return new SequenceResult(
                sequence.name(),
                sequence.actor(),
                restartIndex,
                sequence.label(),
                prediction.label(),
                prediction.probability(),
                prediction.probabilities().getOrDefault(sequence.label(), 0.0),
                prediction.unknown(),
                prediction.familiarity());
    }

    boolean isCorrect() {
        return predictedLabel.equals(label);
    }
}
