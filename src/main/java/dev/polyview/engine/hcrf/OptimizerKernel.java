package dev.polyview.engine.hcrf;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The SIMD weight updates of {@link Adam} and {@link Sgd}. The length of each updated range must be a multiple of the
 * lane count.
 */
final class OptimizerKernel {
    /** Adam's {@code 1 - beta1}. */
    private static final float FIRST_MOMENT_RATE = 0.1f;

    /** Adam's {@code 1 - beta2}. */
    private static final float SECOND_MOMENT_RATE = 0.001f;

    private static final float ADAM_EPSILON = 1e-6f;

    /** Added to each gradient so that the moments of a zero gradient do not decay to slow subnormal numbers. */
    private static final float GRADIENT_BIAS = 1e-16f;

    private OptimizerKernel() {}

    /**
     * Applies one step of Adam (Kingma and Ba, 2015) to the weights in {@code [fromIndex, toIndex)}, followed by soft
     * thresholding, which is the proximal operator of the L1 penalty for Adam's per-weight step size.
     *
     * @param stepNumber the 1-based number of the step, for bias correction
     */
    static void applyAdamStep(
            float[] weights,
            float[] gradient,
            AdamMoments moments,
            int fromIndex,
            int toIndex,
            int stepNumber,
            float learningRate,
            float l1Penalty) {
        float firstBiasCorrection = (float) (1 / (1 - StrictMath.pow(1 - FIRST_MOMENT_RATE, stepNumber)));
        float secondBiasCorrection = (float) (1 / (1 - StrictMath.pow(1 - SECOND_MOMENT_RATE, stepNumber)));
        float[] firstMoments = moments.firstMoments;
        float[] secondMoments = moments.secondMoments;
        for (int i = fromIndex; i < toIndex; i += LANES) {
            FloatVector g = fromArray(FLOATS, gradient, i).add(GRADIENT_BIAS);
            FloatVector firstMoment = fromArray(FLOATS, firstMoments, i)
                    .mul(1 - FIRST_MOMENT_RATE)
                    .add(g.mul(FIRST_MOMENT_RATE));
            FloatVector secondMoment = fromArray(FLOATS, secondMoments, i)
                    .mul(1 - SECOND_MOMENT_RATE)
                    .add(g.mul(g).mul(SECOND_MOMENT_RATE));
            firstMoment.intoArray(firstMoments, i);
            secondMoment.intoArray(secondMoments, i);
            FloatVector stepSize = FloatVector.broadcast(FLOATS, learningRate)
                    .div(secondMoment.mul(secondBiasCorrection).sqrt().add(ADAM_EPSILON));
            FloatVector updated =
                    fromArray(FLOATS, weights, i).sub(stepSize.mul(firstMoment).mul(firstBiasCorrection));
            FloatVector threshold = stepSize.mul(l1Penalty);
            updated.sub(threshold.blend(threshold.neg(), updated.lt(0)))
                    .blend(0, updated.abs().lt(threshold))
                    .intoArray(weights, i);
        }
    }

    /**
     * Applies a gradient descent step, and then moves each weight towards zero by the part of the cumulative L1 penalty
     * that has not yet been applied to it, clipping at zero.
     *
     * @param appliedPenalties the signed total change that the penalty has made to each weight; updated in place
     * @param cumulativePenalty the total absolute change that the penalty could have made to any weight
     */
    static void applySgdStep(
            float[] weights, float[] gradient, float[] appliedPenalties, float learningRate, float cumulativePenalty) {
        for (int i = 0; i < weights.length; i += LANES) {
            FloatVector updated = fromArray(FLOATS, weights, i)
                    .sub(fromArray(FLOATS, gradient, i).mul(learningRate));
            FloatVector applied = fromArray(FLOATS, appliedPenalties, i);
            FloatVector ifPositive = updated.sub(applied.add(cumulativePenalty)).max(0);
            FloatVector ifNegative = updated.sub(applied.sub(cumulativePenalty)).min(0);
            FloatVector penalized = updated.blend(ifPositive, updated.compare(VectorOperators.GT, 0))
                    .blend(ifNegative, updated.lt(0));
            penalized.intoArray(weights, i);
            applied.add(penalized.sub(updated)).intoArray(appliedPenalties, i);
        }
    }

    /** The exponential moving averages of each weight's gradient and squared gradient. */
    static final class AdamMoments {
        private final float[] firstMoments;
        private final float[] secondMoments;

        AdamMoments(int weightCount) {
            firstMoments = new float[weightCount];
            secondMoments = new float[weightCount];
        }
    }
}
