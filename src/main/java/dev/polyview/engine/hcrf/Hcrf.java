package dev.polyview.engine.hcrf;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;

/**
 * The weights of a hidden conditional random field (Quattoni et al., 2007). For frames {@code x}, a path of hidden
 * states {@code h} and a label {@code y}, the score of the path is the sum over {@code t} of
 * {@code x[t] . emission(h[t]) + state(y, h[t]) + transition(y, h[t-1], h[t])}, with no transition term for the first
 * frame. The score of a label is the log-sum-exp of the scores of all paths.
 *
 * <p>States are either <em>shared</em> (every label uses all of them) or <em>private</em> (each label uses a separate
 * range). With private states, the cost of a frame is linear in the label count.
 *
 * @param emissionWeights one row for each feature, and one column for each state of the model
 * @param stateWeights one row for each label, and one column for each state that a label uses
 * @param transitionWeights one row for each pair of label and previous state, and one column for each next state
 * @param inverseTemperature label scores are multiplied by {@code inverseTemperature / frameCount} before the softmax,
 *     so that confidence does not grow with sequence length; 0 disables this scaling
 */
public record Hcrf(
        @JsonProperty("emission") FMatrixRMaj emissionWeights,
        @JsonProperty("state") FMatrixRMaj stateWeights,
        @JsonProperty("transition") FMatrixRMaj transitionWeights,
        @JsonProperty("sharpness") double inverseTemperature) {
    /** Returns a model whose weights are independent normal samples with mean 0. */
    static Hcrf createRandom(
            int featureCount,
            int labelCount,
            int statesPerLabel,
            boolean sharesStates,
            float standardDeviation,
            double inverseTemperature,
            Random random) {
        return new Hcrf(
                RandomMatrices_FDRM.rectangleGaussian(
                        featureCount,
                        sharesStates ? statesPerLabel : labelCount * statesPerLabel,
                        0,
                        standardDeviation,
                        random),
                RandomMatrices_FDRM.rectangleGaussian(labelCount, statesPerLabel, 0, standardDeviation, random),
                RandomMatrices_FDRM.rectangleGaussian(
                        labelCount * statesPerLabel, statesPerLabel, 0, standardDeviation, random),
                inverseTemperature);
    }

    /** Returns the total number of hidden states, over all labels. */
    public int stateCount() {
        return emissionWeights.numCols;
    }

    public int weightCount() {
        return emissionWeights.getNumElements() + stateWeights.getNumElements() + transitionWeights.getNumElements();
    }

    public int nonZeroWeightCount() {
        return Math.toIntExact(findNonZeroIndices(emissionWeights).count()
                + findNonZeroIndices(stateWeights).count()
                + findNonZeroIndices(transitionWeights).count());
    }

    /** Returns the ascending indices of the features with a non-zero emission weight. The model ignores the others. */
    public List<Integer> findActiveFeatures() {
        return findNonZeroIndices(emissionWeights)
                .map(index -> index / stateCount())
                .distinct()
                .boxed()
                .toList();
    }

    /**
     * Returns the ascending indices of the states for which some label has a non-zero state weight, or a non-zero
     * weight for an incoming or outgoing transition. A private state is also active if it has a non-zero emission
     * weight, because that weight affects only one label.
     */
    public List<Integer> findActiveStates() {
        WeightLayout layout = WeightLayout.of(this);
        int statesPerLabel = layout.statesPerLabel();
        return Stream.of(
                        layout.sharesStates()
                                ? IntStream.empty()
                                : findNonZeroIndices(emissionWeights).map(index -> index % stateCount()),
                        findNonZeroIndices(stateWeights)
                                .map(index ->
                                        layout.getFirstStateIndex(index / statesPerLabel) + index % statesPerLabel),
                        findNonZeroIndices(transitionWeights)
                                .map(index -> layout.getFirstStateIndex(index / statesPerLabel / statesPerLabel)
                                        + index % statesPerLabel),
                        findNonZeroIndices(transitionWeights)
                                .map(index -> layout.getFirstStateIndex(index / statesPerLabel / statesPerLabel)
                                        + index / statesPerLabel % statesPerLabel))
                .flatMapToInt(states -> states)
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }

    private static IntStream findNonZeroIndices(FMatrixRMaj weights) {
        return IntStream.range(0, weights.getNumElements()).filter(index -> weights.data[index] != 0);
    }
}
