package dev.polyview.engine.tracking;

/** Detects edits and dropped frames from the differences between consecutive frames. */
public final class SceneCutDetector {
    /** A body cannot accelerate so quickly that the difference grows by more than this factor between frames. */
    private static final double MIN_INCREASE_FACTOR = 2.5;

    private final double minIncrease;
    private double baselineDifference = 255;
    private boolean previousFrameWasDuplicate;

    /** A cut exceeds the multiple of the previous difference by more than {@code minIncrease} grey levels. */
    public SceneCutDetector(double minIncrease) {
        this.minIncrease = minIncrease;
    }

    /** Receives each frame's mean absolute difference from its predecessor, and returns whether a cut separates them. */
    public boolean detectCut(double difference) {
        boolean isCut = difference > MIN_INCREASE_FACTOR * baselineDifference + minIncrease;
        // A single duplicated frame carries no information about the speed of motion, so it keeps the baseline.
        baselineDifference = difference < baselineDifference / MIN_INCREASE_FACTOR && !previousFrameWasDuplicate
                ? baselineDifference
                : difference;
        previousFrameWasDuplicate = baselineDifference != difference;
        return isCut;
    }
}
