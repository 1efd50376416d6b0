package dev.polyview.engine.repetition;

import dev.polyview.engine.math.Median;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The cycles that were found in a trajectory.
 *
 * @param endFrames the fractional frame index at which each cycle ends
 * @param phase the fractional number of cycles
 * @param error the {@linkplain CycleAlignment#computeError alignment's error}, or 1 for fewer than two cycles
 */
record Cycles(Trajectory trajectory, List<Double> endFrames, double phase, double error) {
    /** The error of many cycles below which they are not a chance pattern. A few cycles match more easily. */
    private static final double MAX_PERIODIC_ERROR = 0.42;

    private static final double MIN_PERIODIC_PHASE = 1.7;

    int count() {
        return endFrames.size();
    }

    boolean isPeriodic() {
        return error < MAX_PERIODIC_ERROR * (1 - Math.pow(MIN_PERIODIC_PHASE / phase, 3));
    }

    /** Returns the typical duration of a cycle in frames, or that of the whole movement if there is no cycle. */
    double computePeriod() {
        return count() < 3
                ? trajectory.activeFrameCount / Math.max(1, count())
                : Median.of(IntStream.range(1, count())
                        .mapToDouble(index -> endFrames.get(index) - endFrames.get(index - 1)));
    }
}
