package dev.polyview.engine.tracking;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Smooths a time series at one instant by weighted linear regression (Cleveland, 1979). Unlike a moving average, it has no
 * lag at the ends of the series.
 */
final class LocalRegression {
    /** Shrinks the slope of a series that spans less than about this time, in seconds. */
    private static final double SLOPE_SHRINKAGE_SECONDS = 0.03;

    private final double[] times;
    private final double[] weights;
    private final double meanTime;
    private final double timeVariance;

    /** {@code times} are relative to the instant, and the weights fall to almost 0 at {@code radiusSeconds}. */
    LocalRegression(double[] times, double radiusSeconds) {
        this.times = times;
        double[] triangular = Arrays.stream(times)
                .map(time -> Math.max(1e-9, 1 - Math.abs(time) / radiusSeconds))
                .toArray();
        double total = Arrays.stream(triangular).sum();
        weights = Arrays.stream(triangular).map(weight -> weight / total).toArray();
        meanTime = computeMean(index -> times[index]);
        timeVariance = computeMean(index -> (times[index] - meanTime) * (times[index] - meanTime))
                + SLOPE_SHRINKAGE_SECONDS * SLOPE_SHRINKAGE_SECONDS;
    }

    /** Returns the fitted value at the instant. {@code values} gives the value at each index of the times. */
    double fit(IntToDoubleFunction values) {
        return computeMean(values) - meanTime * fitSlope(values);
    }

    /** Returns the fitted change per second. */
    double fitSlope(IntToDoubleFunction values) {
        return computeMean(index -> (times[index] - meanTime) * values.applyAsDouble(index)) / timeVariance;
    }

    double computeMean(IntToDoubleFunction values) {
        double sum = 0;
        for (int index = 0; index < weights.length; index++) {
            sum += weights[index] * values.applyAsDouble(index);
        }
        return sum;
    }

    /** Returns the weighted mean plus {@code deviationCount} standard deviations. */
    double computeUpperValue(IntToDoubleFunction values, double deviationCount) {
        double mean = computeMean(values);
        return mean
                + deviationCount
                        * Math.sqrt(computeMean(
                                index -> (values.applyAsDouble(index) - mean) * (values.applyAsDouble(index) - mean)));
    }
}
