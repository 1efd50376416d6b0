package dev.polyview.engine.instant;

/** An exponential moving average of a vector, which starts at its first input. */
final class ExponentialAverage {
    /** Below this, a value is set to 0, because arithmetic on subnormal numbers is very slow. */
    private static final float MIN_MAGNITUDE = 1e-25f;

    final float[] values;
    private final float rate;
    private boolean isEmpty = true;

    ExponentialAverage(int length, double timeConstantFrames) {
        values = new float[length];
        rate = computeRate(1 / timeConstantFrames);
    }

    /** Returns the weight of an input that lasts for the given number of time constants. */
    static float computeRate(double timeConstantCount) {
        return (float) -StrictMath.expm1(-timeConstantCount);
    }

    float[] update(float[] input) {
        return update(input, 0, rate);
    }

    float[] update(float[] input, int offset) {
        return update(input, offset, rate);
    }

    float[] update(float[] input, int offset, float inputWeight) {
        float weight = isEmpty ? 1 : inputWeight;
        isEmpty = false;
        for (int i = 0; i < values.length; i++) {
            // Adding and subtracting a constant rounds smaller magnitudes to 0 without a branch.
            values[i] = values[i] + weight * (input[offset + i] - values[i]) + MIN_MAGNITUDE - MIN_MAGNITUDE;
        }
        return values;
    }
}
