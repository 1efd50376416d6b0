package dev.polyview.engine.fusion;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** The SIMD loop that computes the exponents of the RBF kernel. */
final class RbfExponentKernel {
    private RbfExponentKernel() {}

    /**
     * Replaces a frame's inner products with the landmarks by {@code -gamma |x - z|^2}, clamped to [minExponent, 0].
     */
    static void toExponents(
            float[] values,
            int offset,
            float frameSquaredNorm,
            float[] landmarkSquaredNorms,
            float gamma,
            float minExponent) {
        int i = 0;
        for (; i < FLOATS.loopBound(landmarkSquaredNorms.length); i += LANES) {
            FloatVector exponent = fromArray(FLOATS, values, offset + i)
                    .mul(2)
                    .sub(fromArray(FLOATS, landmarkSquaredNorms, i).add(frameSquaredNorm))
                    .mul(gamma);
            exponent.min(0)
                    .blend(
                            minExponent,
                            exponent.compare(VectorOperators.GT, minExponent).not())
                    .intoArray(values, offset + i);
        }
        for (; i < landmarkSquaredNorms.length; i++) {
            float exponent = (values[offset + i] * 2 - (landmarkSquaredNorms[i] + frameSquaredNorm)) * gamma;
            values[offset + i] = exponent > minExponent ? Math.min(exponent, 0) : minExponent;
        }
    }
}
