package dev.polyview.engine.math;

import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** SIMD operations on ranges of {@code float} arrays, and the vector species that all kernels use. */
public final class ElementwiseKernel {
    /** The platform's preferred vector species, limited to 512 bits. */
    public static final VectorSpecies<Float> FLOATS =
            FloatVector.SPECIES_PREFERRED.length() > 16 ? FloatVector.SPECIES_512 : FloatVector.SPECIES_PREFERRED;

    /** The number of floats in one SIMD vector. */
    public static final int LANES = FLOATS.length();

    /** {@link #exp} gives exactly 0 below this argument, to avoid slow arithmetic on subnormal numbers. */
    private static final float MIN_EXP_ARGUMENT = -80;

    /** Adding 1.5 * 2^23 rounds a float to an integer, and leaves that integer in the low bits of the mantissa. */
    private static final float ROUNDING_BIAS = 12_582_912f;

    private static final float LOG2_E = 1.442695f;

    // ln 2 is split into two terms so that the range reduction does not lose precision.
    private static final float LN_2_HIGH = 355f / 512;
    private static final float LN_2_LOW = -2.1219444e-4f;

    private ElementwiseKernel() {}

    /** Returns the smallest multiple of {@link #LANES} that is at least {@code count}. */
    public static int roundUpToLanes(int count) {
        return Math.ceilDiv(count, LANES) * LANES;
    }

    /**
     * Replaces each value in {@code [fromIndex, toIndex)} by its exponential, using range reduction and a Taylor
     * polynomial of degree 6. Values must be at most 80, and the length of the range a multiple of {@link #LANES}.
     *
     * <p>The JDK's vector exponential is not used, because its last bits change after JIT compilation.
     */
    public static void exp(float[] values, int fromIndex, int toIndex) {
        for (int i = fromIndex; i < toIndex; i += LANES) {
            FloatVector x = fromArray(FLOATS, values, i);
            FloatVector rounded = x.fma(LOG2_E, ROUNDING_BIAS);
            FloatVector binaryExponent = rounded.sub(ROUNDING_BIAS);
            FloatVector remainder = x.sub(binaryExponent.mul(LN_2_HIGH)).sub(binaryExponent.mul(LN_2_LOW));
            FloatVector series = remainder.fma(1f / 720, 1f / 120);
            series = series.fma(remainder, FloatVector.broadcast(FLOATS, 1f / 24));
            series = series.fma(remainder, FloatVector.broadcast(FLOATS, 1f / 6));
            series = series.fma(remainder, FloatVector.broadcast(FLOATS, 0.5f));
            series = series.fma(remainder, FloatVector.broadcast(FLOATS, 1f));
            series = series.fma(remainder, FloatVector.broadcast(FLOATS, 1f));
            series.reinterpretAsInts()
                    .add(rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23))
                    .reinterpretAsFloats()
                    .blend(0, x.lt(MIN_EXP_ARGUMENT))
                    .intoArray(values, i);
        }
    }

    /** Computes {@code sum[sumOffset + i] += weight * source[sourceOffset + i]} for {@code i < count} (BLAS axpy). */
    public static void addScaled(
            float[] source, int sourceOffset, float weight, float[] sum, int sumOffset, int count) {
        int i = 0;
        for (; i < FLOATS.loopBound(count); i += LANES) {
            fromArray(FLOATS, source, sourceOffset + i)
                    .mul(weight)
                    .add(fromArray(FLOATS, sum, sumOffset + i))
                    .intoArray(sum, sumOffset + i);
        }
        for (; i < count; i++) {
            sum[sumOffset + i] += source[sourceOffset + i] * weight;
        }
    }

    /**
     * Computes {@code target[targetOffset + i] = (source[sourceOffset + i] + shift[i]) * scale[i]} for each index of
     * {@code shift}.
     */
    public static void shiftAndScale(
            float[] source, int sourceOffset, float[] shift, float[] scale, float[] target, int targetOffset) {
        int i = 0;
        for (; i < FLOATS.loopBound(shift.length); i += LANES) {
            fromArray(FLOATS, source, sourceOffset + i)
                    .add(fromArray(FLOATS, shift, i))
                    .mul(fromArray(FLOATS, scale, i))
                    .intoArray(target, targetOffset + i);
        }
        for (; i < shift.length; i++) {
            target[targetOffset + i] = (source[sourceOffset + i] + shift[i]) * scale[i];
        }
    }

    /** Computes {@code sums[i] += (a[aOffset + i] - b[bOffset + i])^2} for each index of {@code sums}. */
    public static void addSquaredDifferences(float[] a, int aOffset, float[] b, int bOffset, float[] sums) {
        int i = 0;
        for (; i < FLOATS.loopBound(sums.length); i += LANES) {
            FloatVector difference = fromArray(FLOATS, a, aOffset + i).sub(fromArray(FLOATS, b, bOffset + i));
            difference.mul(difference).add(fromArray(FLOATS, sums, i)).intoArray(sums, i);
        }
        for (; i < sums.length; i++) {
            float difference = a[aOffset + i] - b[bOffset + i];
            sums[i] += difference * difference;
        }
    }

    /** Computes {@code target[targetOffset + i] = sqrt(values[i])} for each index of {@code values}. */
    public static void computeSquareRoots(float[] values, float[] target, int targetOffset) {
        int i = 0;
        for (; i < FLOATS.loopBound(values.length); i += LANES) {
            fromArray(FLOATS, values, i).sqrt().intoArray(target, targetOffset + i);
        }
        for (; i < values.length; i++) {
            target[targetOffset + i] = (float) Math.sqrt(values[i]);
        }
    }

    public static float sumSquares(float[] values, int offset, int count) {
        return dot(values, offset, values, offset, count);
    }

    /**
     * Returns the dot product of two ranges of {@code count} elements. The lanes are summed in index order, because the
     * order of {@code reduceLanes} may change after JIT compilation.
     */
    public static float dot(float[] a, int aOffset, float[] b, int bOffset, int count) {
        FloatVector products = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i < FLOATS.loopBound(count); i += LANES) {
            products = fromArray(FLOATS, a, aOffset + i).fma(fromArray(FLOATS, b, bOffset + i), products);
        }
        float sum = 0;
        for (float lane : products.toArray()) {
            sum += lane;
        }
        for (; i < count; i++) {
            sum += a[aOffset + i] * b[bOffset + i];
        }
        return sum;
    }

    /** Replaces {@code count} values by {@code sign(x) sqrt(|x|)}, in a form that the JIT compiler vectorises. */
    public static void applySignedSquareRoot(float[] values, int offset, int count) {
        for (int i = offset; i < offset + count; i++) {
            values[i] /= (float) Math.sqrt(Math.abs(values[i]) + Float.MIN_NORMAL);
        }
    }
}
