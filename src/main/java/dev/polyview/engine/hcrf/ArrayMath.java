package dev.polyview.engine.hcrf;

import dev.polyview.engine.math.ElementwiseKernel;

/** Vector arithmetic on {@code float} arrays. No method modifies its arguments. */
final class ArrayMath {
    private ArrayMath() {}

    /** Accumulates in double precision, because the line search compares sums that differ only in their last digits. */
    static double dot(float[] a, float[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (double) a[i] * b[i];
        }
        return sum;
    }

    static double norm(float[] a) {
        return Math.sqrt(dot(a, a));
    }

    /** Returns {@code a + scale * b}. */
    static float[] addScaled(float[] a, double scale, float[] b) {
        float[] sum = a.clone();
        ElementwiseKernel.addScaled(b, 0, (float) scale, sum, 0, sum.length);
        return sum;
    }

    static float[] multiply(double scale, float[] a) {
        return addScaled(new float[a.length], scale, a);
    }
}
