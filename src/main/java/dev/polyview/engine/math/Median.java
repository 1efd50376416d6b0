package dev.polyview.engine.math;

import java.util.stream.DoubleStream;

/** The sample median. */
public final class Median {
    private Median() {}

    /** Returns the middle value, the mean of the two middle values for an even count, or NaN for an empty stream. */
    public static double of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
