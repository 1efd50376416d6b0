package dev.polyview.engine.ensemble;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The SIMD loops of {@link RandomFeatureMap}. Each vector lane holds one frame, and frame counts are multiples of two vectors. */
final class RandomFeatureKernel {
    /** Limits a standardised value, so that absurd input cannot overflow. */
    private static final float MAX_STANDARD_SCORE = 1e6f;

    private RandomFeatureKernel() {}

    /** Replaces each of {@code count} values by {@code (value - mean) * scale}, or by 0 if that is NaN or absurd. */
    static void standardize(float[] values, int offset, int count, float mean, float scale) {
        FloatVector zero = FloatVector.zero(FLOATS);
        for (int i = offset; i < offset + count; i += LANES) {
            FloatVector score = fromArray(FLOATS, values, i).sub(mean).mul(scale);
            zero.blend(score, score.abs().lt(MAX_STANDARD_SCORE)).intoArray(values, i);
        }
    }

    /**
     * Writes {@code max(0, weighted sum - threshold)} to {@code activations}, of shape [units, frames].
     *
     * @param inputOffsets for each tap, the index in {@code inputs} of its value for the first frame
     */
    static void computeActivations(
            float[] inputs,
            int frameCount,
            int[] tapEndOffsets,
            int[] inputOffsets,
            float[] weights,
            float[] thresholds,
            float[] activations) {
        FloatVector zero = FloatVector.zero(FLOATS);
        for (int frame = 0; frame < frameCount; frame += 2 * LANES) {
            FloatVector firstSum = zero, secondSum = zero;
            // A single loop covers all taps, because an inner loop of two or three iterations would cost more than its
            // body.
            for (int tap = 0, unit = 0; tap < inputOffsets.length; tap++) {
                int inputOffset = inputOffsets[tap] + frame;
                FloatVector weight = FloatVector.broadcast(FLOATS, weights[tap]);
                firstSum = fromArray(FLOATS, inputs, inputOffset).fma(weight, firstSum);
                secondSum = fromArray(FLOATS, inputs, inputOffset + LANES).fma(weight, secondSum);
                if (tap + 1 == tapEndOffsets[unit]) {
                    firstSum = firstSum.sub(thresholds[unit]);
                    secondSum = secondSum.sub(thresholds[unit]);
                    int outputOffset = unit++ * frameCount + frame;
                    firstSum.blend(zero, firstSum.lt(zero)).intoArray(activations, outputOffset);
                    secondSum.blend(zero, secondSum.lt(zero)).intoArray(activations, outputOffset + LANES);
                    firstSum = zero;
                    secondSum = zero;
                }
            }
        }
    }

    /**
     * Adds three weighted sums of the activations of each unit in {@code [fromUnit, toUnit)} to {@code sums}, of shape
     * [units, 3].
     *
     * @param weights shape [3, frames]
     * @param maximumScale the multiple of the maximum activation that is added to the third sum
     */
    static void addPooled(
            float[] activations, int fromUnit, int toUnit, float[] weights, float maximumScale, float[] sums) {
        int frameCount = weights.length / 3;
        float[] lanes = new float[3 * LANES];
        for (int unit = fromUnit; unit < toUnit; unit++) {
            FloatVector first = FloatVector.zero(FLOATS), second = first, third = first;
            // Activations are not negative, so their bits have the same order, and integer maxima are much faster.
            IntVector maxima = first.reinterpretAsInts();
            for (int frame = 0; frame < frameCount; frame += LANES) {
                FloatVector activation = fromArray(FLOATS, activations, unit * frameCount + frame);
                first = activation.fma(fromArray(FLOATS, weights, frame), first);
                second = activation.fma(fromArray(FLOATS, weights, frame + frameCount), second);
                third = activation.fma(fromArray(FLOATS, weights, frame + 2 * frameCount), third);
                maxima = maxima.max(activation.reinterpretAsInts());
            }
            first.intoArray(lanes, 0);
            second.intoArray(lanes, LANES);
            third.intoArray(lanes, 2 * LANES);
            float firstSum = 0, secondSum = 0;
            float thirdSum = maximumScale * Float.intBitsToFloat(maxima.reduceLanes(VectorOperators.MAX));
            for (int lane = 0; lane < LANES; lane++) {
                firstSum += lanes[lane];
                secondSum += lanes[LANES + lane];
                thirdSum += lanes[2 * LANES + lane];
            }
            sums[3 * unit] += firstSum;
            sums[3 * unit + 1] += secondSum;
            sums[3 * unit + 2] += thirdSum;
        }
    }
}
