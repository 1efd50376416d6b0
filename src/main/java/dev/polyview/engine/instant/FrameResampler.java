package dev.polyview.engine.instant;

import static dev.polyview.engine.descriptor.TimeRange.TOLERANCE_SECONDS;

import java.util.Arrays;

/** Samples a {@link FrameCursor} at ascending times: by linear interpolation, or by averaging if the input is faster. */
final class FrameResampler {
    /** Frames are interpolated across a gap of up to this time, or this many sampling intervals if that is longer. */
    private static final double MAX_GAP_SECONDS = 1;

    private static final int MAX_GAP_INTERVALS = 5;

    /** The latest sample. A column that has had no value is NaN. */
    final double[] values;

    private final FrameCursor cursor;
    private final double intervalSeconds;
    private double[] previous;
    private double[] next;
    private double previousSeconds = Double.NEGATIVE_INFINITY;
    private double nextSeconds = Double.NEGATIVE_INFINITY;
    private boolean lacksPerson;

    FrameResampler(FrameCursor cursor, int columnCount, double intervalSeconds) {
        this.cursor = cursor;
        this.intervalSeconds = intervalSeconds;
        values = new double[columnCount];
        previous = new double[columnCount];
        next = new double[columnCount];
        Arrays.fill(next, Double.NaN);
    }

    /** Sets {@link #values}. Returns false if the view has no frames around {@code seconds}. */
    boolean sample(double seconds) {
        int summedCount = 0;
        while (nextSeconds < seconds - TOLERANCE_SECONDS) {
            if (nextSeconds > seconds - intervalSeconds + TOLERANCE_SECONDS) {
                for (int column = 0; column < values.length; column++) {
                    values[column] = (summedCount == 0 ? 0 : values[column]) + next[column];
                }
                summedCount++;
            }
            if (!readFrame()) {
                break;
            }
        }
        double gapSeconds = nextSeconds - previousSeconds;
        if (nextSeconds < seconds - TOLERANCE_SECONDS
                || gapSeconds > Math.max(MAX_GAP_SECONDS, MAX_GAP_INTERVALS * intervalSeconds)) {
            System.arraycopy(next, 0, values, 0, values.length);
            return Math.abs(seconds - nextSeconds) < intervalSeconds;
        }
        double fraction = gapSeconds > 0 ? Math.max(0, nextSeconds - seconds) / gapSeconds : 0;
        boolean isAveraged = summedCount > 0 && gapSeconds < 0.75 * intervalSeconds;
        for (int column = 0; column < values.length; column++) {
            double value = next[column] + fraction * (previous[column] - next[column]);
            values[column] = isAveraged ? (values[column] + value) / (summedCount + 1) : value;
        }
        return true;
    }

    boolean lacksPerson() {
        return lacksPerson;
    }

    /** A missing value repeats the previous one. */
    private boolean readFrame() {
        if (!cursor.advance()) {
            return false;
        }
        double[] reused = previous;
        previous = next;
        previousSeconds = nextSeconds;
        next = reused;
        nextSeconds = cursor.seconds();
        lacksPerson = cursor.lacksPerson();
        cursor.readValues(next);
        for (int column = 0; column < next.length; column++) {
            if (Double.isNaN(next[column])) {
                next[column] = previous[column];
            }
        }
        return true;
    }
}
