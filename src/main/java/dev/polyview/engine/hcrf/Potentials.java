package dev.polyview.engine.hcrf;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;

/**
 * The weights of an {@link Hcrf} in the form by which {@link ForwardBackward} multiplies, arranged by a
 * {@link WeightLayout}.
 */
final class Potentials {
    /**
     * The lower bound of a log transition potential, relative to the label's maximum. Together with
     * {@link #MIN_LOG_EMISSION}, it keeps every product in forward-backward within the normal range of a float, for any
     * weights. The bounds change a result only if a label's log transition potentials differ by more than about 12,
     * which occurs only if training has diverged.
     */
    static final float MIN_LOG_TRANSITION = -24;

    /** The lower bound of an emission score, relative to the frame's maximum. */
    static final float MIN_LOG_EMISSION = -36;

    /** A finite substitute for {@code log(0)}, whose exponential is exactly 0. */
    static final float LOG_ZERO = -1e30f;

    final WeightLayout layout;
    final double inverseTemperature;

    /** An emission row with 0 in the state columns and {@link #LOG_ZERO} in the padding columns. */
    final float[] emissionPadding;

    /** The equivalent of {@link #emissionPadding} for a row of a label's block. */
    private final float[] transitionPadding;

    /**
     * The unchanged emission weights, followed by a block of transition potentials for each label. Row {@code i},
     * column {@code j} of a block is {@code exp(transition(i, j) + state(j) - logShifts[label])}. The last row is for
     * the first frame, which has no transition term. The column after the last state is all ones, so the product of a
     * vector and the block also contains the sum of that vector.
     */
    final float[] forwardFactors;

    /** The transposed state-to-state potentials of each label, at the same block offsets. */
    final float[] backwardFactors;

    /** The maximum log transition potential of each label, which is subtracted to prevent overflow. */
    final float[] logShifts;

    Potentials(WeightLayout layout, double inverseTemperature) {
        this.layout = layout;
        this.inverseTemperature = inverseTemperature;
        emissionPadding = createPaddingRow(layout.totalStateCount(), layout.emissionWidth());
        transitionPadding = createPaddingRow(layout.statesPerLabel(), layout.transitionWidth());
        forwardFactors = new float[layout.size()];
        backwardFactors = new float[layout.size()];
        logShifts = new float[layout.labelCount()];
    }

    /** Recomputes the potentials from weights packed by {@link WeightLayout#pack}. */
    void setWeights(float[] weights) {
        int stateCount = layout.statesPerLabel();
        int width = layout.transitionWidth();
        System.arraycopy(weights, 0, forwardFactors, 0, layout.size());
        for (int label = 0; label < layout.labelCount(); label++) {
            int blockOffset = layout.getBlockOffset(label);
            for (int previousState = 0; previousState < stateCount; previousState++) {
                ElementwiseKernel.addScaled(
                        weights,
                        layout.getStateRowOffset(label),
                        1,
                        forwardFactors,
                        blockOffset + previousState * width,
                        width);
            }
            logShifts[label] = ForwardBackwardKernel.subtractMaxAndClamp(
                    forwardFactors, blockOffset, layout.blockRowCount(), transitionPadding, MIN_LOG_TRANSITION);
            ElementwiseKernel.exp(forwardFactors, blockOffset, layout.getBlockOffset(label + 1));
            for (int previousState = 0; previousState < stateCount; previousState++) {
                for (int nextState = 0; nextState < stateCount; nextState++) {
                    backwardFactors[blockOffset + nextState * width + previousState] =
                            forwardFactors[blockOffset + previousState * width + nextState];
                }
            }
            for (int row = 0; row < layout.blockRowCount(); row++) {
                forwardFactors[blockOffset + row * width + stateCount] = 1;
            }
        }
    }

    /** Converts, in place, a gradient with respect to {@link #forwardFactors} to one with respect to the weights. */
    void convertToWeightGradient(float[] gradient) {
        int width = layout.transitionWidth();
        int firstBlockOffset = layout.getBlockOffset(0);
        ForwardBackwardKernel.multiplyScaled(
                gradient, firstBlockOffset, forwardFactors, firstBlockOffset, 1, layout.size() - firstBlockOffset);
        for (int label = 0; label < layout.labelCount(); label++) {
            for (int previousState = 0; previousState < layout.statesPerLabel(); previousState++) {
                ElementwiseKernel.addScaled(
                        gradient,
                        layout.getBlockOffset(label) + previousState * width,
                        1,
                        gradient,
                        layout.getStateRowOffset(label),
                        width);
            }
        }
    }

    /** Returns the factor that converts a label's log partition function to its logit. */
    double computeScoreScale(int frameCount) {
        return inverseTemperature == 0 ? 1 : inverseTemperature / frameCount;
    }

    private static float[] createPaddingRow(int stateCount, int width) {
        float[] row = new float[width];
        Arrays.fill(row, stateCount, width, LOG_ZERO);
        return row;
    }
}
