package dev.polyview.demo;

/** Scalar interpolation functions. */
final class Interpolation {
    private Interpolation() {}

    /** Interpolates linearly, or extrapolates if {@code fraction} is outside [0, 1]. */
    static double lerp(double start, double end, double fraction) {
        return start + (end - start) * fraction;
    }

    /** Cubic Hermite easing from 0 to 1, with zero slope at both ends. {@code fraction} is clamped to [0, 1]. */
    static double smoothstep(double fraction) {
        double t = Math.clamp(fraction, 0, 1);
        return t * t * (3 - 2 * t);
    }
}
