package dev.polyview.engine.hcrf;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The elementwise SIMD operations of {@link ForwardBackward} and {@link Potentials}. Each row width and element count
 * must be a multiple of the lane count.
 */
final class ForwardBackwardKernel {
    private ForwardBackwardKernel() {}

    /**
     * Subtracts the maximum of {@code rowCount} consecutive rows from all their values, clamps the results to at least
     * {@code minValue}, and returns the maximum.
     *
     * @param padding one row with 0 in the state columns and {@link Potentials#LOG_ZERO} in the padding columns. It
     *     excludes the padding columns from the maximum, and is added to each result row
     */
    static float subtractMaxAndClamp(float[] values, int offset, int rowCount, float[] padding, float minValue) {
        int width = padding.length;
        FloatVector laneMaxima = FloatVector.broadcast(FLOATS, Float.NEGATIVE_INFINITY);
        for (int rowOffset = offset; rowOffset < offset + rowCount * width; rowOffset += width) {
            for (int i = 0; i < width; i += LANES) {
                FloatVector x = fromArray(FLOATS, values, rowOffset + i).add(fromArray(FLOATS, padding, i));
                laneMaxima = laneMaxima.blend(x, laneMaxima.lt(x));
            }
        }
        float maxValue = laneMaxima.reduceLanes(VectorOperators.MAX);
        for (int rowOffset = offset; rowOffset < offset + rowCount * width; rowOffset += width) {
            for (int i = 0; i < width; i += LANES) {
                FloatVector x = fromArray(FLOATS, values, rowOffset + i).sub(maxValue);
                x.blend(minValue, x.compare(VectorOperators.GT, minValue).not())
                        .add(fromArray(FLOATS, padding, i))
                        .intoArray(values, rowOffset + i);
            }
        }
        return maxValue;
    }

    /** Computes {@code values[offset + i] *= factors[factorOffset + i] * scale} for {@code i < count}. */
    static void multiplyScaled(float[] values, int offset, float[] factors, int factorOffset, float scale, int count) {
        for (int i = 0; i < count; i += LANES) {
            fromArray(FLOATS, values, offset + i)
                    .mul(fromArray(FLOATS, factors, factorOffset + i).mul(scale))
                    .intoArray(values, offset + i);
        }
    }

    /**
     * Adds {@code alpha * beta} to {@code marginals}, and then multiplies {@code beta} by
     * {@code emissions * scaleFactor}, for one row. {@code emissionOffset} indexes both {@code emissions} and
     * {@code marginals}.
     */
    static void accumulateMarginalsAndScaleBeta(
            float[] alpha,
            int alphaOffset,
            float[] beta,
            int betaOffset,
            float[] emissions,
            float[] marginals,
            int emissionOffset,
            float scaleFactor,
            int width) {
        for (int i = 0; i < width; i += LANES) {
            FloatVector betaVector = fromArray(FLOATS, beta, betaOffset + i);
            fromArray(FLOATS, alpha, alphaOffset + i)
                    .fma(betaVector, fromArray(FLOATS, marginals, emissionOffset + i))
                    .intoArray(marginals, emissionOffset + i);
            betaVector
                    .mul(fromArray(FLOATS, emissions, emissionOffset + i).mul(scaleFactor))
                    .intoArray(beta, betaOffset + i);
        }
    }
}
