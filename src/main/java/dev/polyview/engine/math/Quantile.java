package dev.polyview.engine.math;

import java.util.stream.DoubleStream;

/** Sample quantiles without interpolation. */
public final class Quantile {
    private Quantile() {}

    /** Returns the value with rank {@code floor(fraction * count)}, or 0 for an empty stream. {@code fraction} must be below 1. */
    public static double of(DoubleStream values, double fraction) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[(int) (fraction * sorted.length)];
    }
}
