package dev.polyview.engine.hcrf;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/**
 * Unrolled steps of {@link ForwardBackward} for a state row of exactly two SIMD vectors, such as the 22 states of Cilla
 * et al. (2014) with AVX-512. The rows of all four sequences stay in registers from the matrix product to the end of
 * the step. The results are bitwise identical to those of the general steps, and an evaluation with 12 states on AVX2
 * takes 2.5 s instead of 3.7 s.
 *
 * <p>The accumulator {@code sRV} holds vector V of row R, and {@code rR} is the scale factor of row R. There are no
 * helper methods, because the JIT keeps vectors in registers only if they are local variables.
 */
final class TwoVectorStepKernel {
    private static final int WIDTH = 2 * LANES;
    private static final int SLOT_SIZE = ForwardBackward.BATCH_SIZE * WIDTH;

    private TwoVectorStepKernel() {}

    /** Returns whether the states are shared, a row is two vectors, and the sum column is in the second vector. */
    static boolean supportsLayout(WeightLayout layout) {
        return layout.sharesStates() && layout.transitionWidth() == WIDTH && layout.statesPerLabel() >= LANES;
    }

    /** Computes the alphas of {@code slot + 1} and the scale factors of {@code slot}. */
    static void stepForward(
            Potentials potentials,
            int label,
            float[] alphas,
            float[] scaleFactors,
            int slot,
            float[] emissions,
            int frame,
            int[] lengths) {
        float[] transitions = potentials.forwardFactors;
        int blockOffset = potentials.layout.getBlockOffset(label), termCount = potentials.layout.blockRowCount();
        int alphaOffset = slot * SLOT_SIZE,
                nextAlphaOffset = alphaOffset + SLOT_SIZE,
                offset = frame * SLOT_SIZE,
                sumLane = potentials.layout.statesPerLabel() - LANES;
        FloatVector s00 = FloatVector.zero(FLOATS), s01 = s00, s10 = s00, s11 = s00;
        FloatVector s20 = s00, s21 = s00, s30 = s00, s31 = s00;
        for (int term = 0; term < termCount; term++) {
            int i = alphaOffset + term, j = blockOffset + term * WIDTH;
            FloatVector b0 = fromArray(FLOATS, transitions, j), b1 = fromArray(FLOATS, transitions, j + LANES);
            FloatVector x0 = broadcast(FLOATS, alphas[i]), x1 = broadcast(FLOATS, alphas[i + WIDTH]);
            FloatVector x2 = broadcast(FLOATS, alphas[i + 2 * WIDTH]), x3 = broadcast(FLOATS, alphas[i + 3 * WIDTH]);
            s00 = x0.fma(b0, s00);
            s01 = x0.fma(b1, s01);
            s10 = x1.fma(b0, s10);
            s11 = x1.fma(b1, s11);
            s20 = x2.fma(b0, s20);
            s21 = x2.fma(b1, s21);
            s30 = x3.fma(b0, s30);
            s31 = x3.fma(b1, s31);
        }
        float r0 = frame <= lengths[0] ? 1 / s01.lane(sumLane) : 0;
        float r1 = frame <= lengths[1] ? 1 / s11.lane(sumLane) : 0;
        float r2 = frame <= lengths[2] ? 1 / s21.lane(sumLane) : 0;
        float r3 = frame <= lengths[3] ? 1 / s31.lane(sumLane) : 0;
        scaleFactors[slot * ForwardBackward.BATCH_SIZE] = r0;
        scaleFactors[slot * ForwardBackward.BATCH_SIZE + 1] = r1;
        scaleFactors[slot * ForwardBackward.BATCH_SIZE + 2] = r2;
        scaleFactors[slot * ForwardBackward.BATCH_SIZE + 3] = r3;
        s00.mul(fromArray(FLOATS, emissions, offset).mul(r0)).intoArray(alphas, nextAlphaOffset);
        s01.mul(fromArray(FLOATS, emissions, offset + LANES).mul(r0)).intoArray(alphas, nextAlphaOffset + LANES);
        s10.mul(fromArray(FLOATS, emissions, offset + 2 * LANES).mul(r1))
                .intoArray(alphas, nextAlphaOffset + 2 * LANES);
        s11.mul(fromArray(FLOATS, emissions, offset + 3 * LANES).mul(r1))
                .intoArray(alphas, nextAlphaOffset + 3 * LANES);
        s20.mul(fromArray(FLOATS, emissions, offset + 4 * LANES).mul(r2))
                .intoArray(alphas, nextAlphaOffset + 4 * LANES);
        s21.mul(fromArray(FLOATS, emissions, offset + 5 * LANES).mul(r2))
                .intoArray(alphas, nextAlphaOffset + 5 * LANES);
        s30.mul(fromArray(FLOATS, emissions, offset + 6 * LANES).mul(r3))
                .intoArray(alphas, nextAlphaOffset + 6 * LANES);
        s31.mul(fromArray(FLOATS, emissions, offset + 7 * LANES).mul(r3))
                .intoArray(alphas, nextAlphaOffset + 7 * LANES);
    }

    /**
     * Computes the betas of {@code frame} from those of the next frame, and adds to the frame's marginals.
     *
     * @param initialBetas for each sequence, its initial beta if {@code frame} is its last frame, and otherwise 0
     */
    static void stepBackward(
            Potentials potentials,
            int label,
            float[] alphas,
            float[] scaleFactors,
            int slot,
            float[] emissions,
            int frame,
            float[] initialBetas,
            float[] betas,
            float[] marginals) {
        float[] transitions = potentials.backwardFactors;
        int blockOffset = potentials.layout.getBlockOffset(label), termCount = potentials.layout.statesPerLabel();
        int offset = frame * SLOT_SIZE, nextBetaOffset = offset + SLOT_SIZE, alphaOffset = (slot + 1) * SLOT_SIZE;
        FloatVector s00 = broadcast(FLOATS, initialBetas[0]), s01 = s00;
        FloatVector s10 = broadcast(FLOATS, initialBetas[1]), s11 = s10;
        FloatVector s20 = broadcast(FLOATS, initialBetas[2]), s21 = s20;
        FloatVector s30 = broadcast(FLOATS, initialBetas[3]), s31 = s30;
        for (int term = 0; term < termCount; term++) {
            int i = nextBetaOffset + term, j = blockOffset + term * WIDTH;
            FloatVector b0 = fromArray(FLOATS, transitions, j), b1 = fromArray(FLOATS, transitions, j + LANES);
            FloatVector x0 = broadcast(FLOATS, betas[i]), x1 = broadcast(FLOATS, betas[i + WIDTH]);
            FloatVector x2 = broadcast(FLOATS, betas[i + 2 * WIDTH]), x3 = broadcast(FLOATS, betas[i + 3 * WIDTH]);
            s00 = x0.fma(b0, s00);
            s01 = x0.fma(b1, s01);
            s10 = x1.fma(b0, s10);
            s11 = x1.fma(b1, s11);
            s20 = x2.fma(b0, s20);
            s21 = x2.fma(b1, s21);
            s30 = x3.fma(b0, s30);
            s31 = x3.fma(b1, s31);
        }
        float r0 = scaleFactors[slot * ForwardBackward.BATCH_SIZE];
        float r1 = scaleFactors[slot * ForwardBackward.BATCH_SIZE + 1];
        float r2 = scaleFactors[slot * ForwardBackward.BATCH_SIZE + 2];
        float r3 = scaleFactors[slot * ForwardBackward.BATCH_SIZE + 3];
        fromArray(FLOATS, alphas, alphaOffset)
                .fma(s00, fromArray(FLOATS, marginals, offset))
                .intoArray(marginals, offset);
        s00.mul(fromArray(FLOATS, emissions, offset).mul(r0)).intoArray(betas, offset);
        fromArray(FLOATS, alphas, alphaOffset + LANES)
                .fma(s01, fromArray(FLOATS, marginals, offset + LANES))
                .intoArray(marginals, offset + LANES);
        s01.mul(fromArray(FLOATS, emissions, offset + LANES).mul(r0)).intoArray(betas, offset + LANES);
        fromArray(FLOATS, alphas, alphaOffset + 2 * LANES)
                .fma(s10, fromArray(FLOATS, marginals, offset + 2 * LANES))
                .intoArray(marginals, offset + 2 * LANES);
        s10.mul(fromArray(FLOATS, emissions, offset + 2 * LANES).mul(r1)).intoArray(betas, offset + 2 * LANES);
        fromArray(FLOATS, alphas, alphaOffset + 3 * LANES)
                .fma(s11, fromArray(FLOATS, marginals, offset + 3 * LANES))
                .intoArray(marginals, offset + 3 * LANES);
        s11.mul(fromArray(FLOATS, emissions, offset + 3 * LANES).mul(r1)).intoArray(betas, offset + 3 * LANES);
        fromArray(FLOATS, alphas, alphaOffset + 4 * LANES)
                .fma(s20, fromArray(FLOATS, marginals, offset + 4 * LANES))
                .intoArray(marginals, offset + 4 * LANES);
        s20.mul(fromArray(FLOATS, emissions, offset + 4 * LANES).mul(r2)).intoArray(betas, offset + 4 * LANES);
        fromArray(FLOATS, alphas, alphaOffset + 5 * LANES)
                .fma(s21, fromArray(FLOATS, marginals, offset + 5 * LANES))
                .intoArray(marginals, offset + 5 * LANES);
        s21.mul(fromArray(FLOATS, emissions, offset + 5 * LANES).mul(r2)).intoArray(betas, offset + 5 * LANES);
        fromArray(FLOATS, alphas, alphaOffset + 6 * LANES)
                .fma(s30, fromArray(FLOATS, marginals, offset + 6 * LANES))
                .intoArray(marginals, offset + 6 * LANES);
        s30.mul(fromArray(FLOATS, emissions, offset + 6 * LANES).mul(r3)).intoArray(betas, offset + 6 * LANES);
        fromArray(FLOATS, alphas, alphaOffset + 7 * LANES)
                .fma(s31, fromArray(FLOATS, marginals, offset + 7 * LANES))
                .intoArray(marginals, offset + 7 * LANES);
        s31.mul(fromArray(FLOATS, emissions, offset + 7 * LANES).mul(r3)).intoArray(betas, offset + 7 * LANES);
    }
}
