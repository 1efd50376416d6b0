package dev.polyview.engine.io.table;

import dev.polyview.engine.math.Median;
import java.util.stream.IntStream;

/**
 * Gives distinct times to rows that share a timestamp, because the clock is coarser than the sampling interval or
 * because samples are stamped in batches. A run is a maximal range of rows with one timestamp.
 */
final class TiedTimestamps {
    /** A step above this multiple of the median step is a pause in the recording, which a run does not fill. */
    static final double MAX_STEP_RATIO = 1.9;

    private TiedTimestamps() {}

    /** Returns the index of each run's first row, followed by the row count. */
    static int[] findRunBoundaries(double[] timestamps) {
        return IntStream.rangeClosed(0, timestamps.length)
                .filter(i -> i == 0 || i == timestamps.length || timestamps[i] != timestamps[i - 1])
                .toArray();
    }

    /** Returns the median step from one run's timestamp to the next, or NaN if there is only one run. */
    static double computeMedianStep(double[] timestamps, int[] boundaries) {
        return Median.of(IntStream.range(1, boundaries.length - 1)
                .mapToDouble(run -> timestamps[boundaries[run]] - timestamps[boundaries[run - 1]]));
    }

    /**
     * Spreads each run evenly up to the next timestamp. A recording starts, pauses and ends between two ticks, so the
     * runs there are incomplete, and get the typical sampling interval. The argument is not modified.
     */
    static double[] spread(double[] timestamps) {
        if (IntStream.range(1, timestamps.length).allMatch(i -> timestamps[i] != timestamps[i - 1])
                || timestamps[0] == timestamps[timestamps.length - 1]) {
            return timestamps;
        }
        int[] boundaries = findRunBoundaries(timestamps);
        int runCount = boundaries.length - 1;
        double medianStep = computeMedianStep(timestamps, boundaries);
        double typicalRunLength = runCount > 2
                ? Median.of(IntStream.range(1, runCount - 1).mapToDouble(run -> boundaries[run + 1] - boundaries[run]))
                : Math.max(boundaries[1], timestamps.length - boundaries[1]);
        double[] spread = new double[timestamps.length];
        boolean followsPause = true;
        for (int run = 0; run < runCount; run++) {
            int firstRow = boundaries[run];
            int runLength = boundaries[run + 1] - firstRow;
            double step = run + 1 < runCount
                    ? timestamps[firstRow + runLength] - timestamps[firstRow]
                    : Double.POSITIVE_INFINITY;
            boolean precedesPause = step > MAX_STEP_RATIO * medianStep;
            double interval = (precedesPause ? medianStep : step)
                    / (followsPause || precedesPause ? Math.max(runLength, typicalRunLength) : runLength);
            double delay = followsPause && !precedesPause ? step - runLength * interval : 0;
            for (int i = 0; i < runLength; i++) {
                spread[firstRow + i] = timestamps[firstRow] + delay + i * interval;
            }
            followsPause = precedesPause;
        }
        return spread;
    }
}
