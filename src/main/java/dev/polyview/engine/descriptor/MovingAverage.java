package dev.polyview.engine.descriptor;

import org.ejml.data.FMatrixRMaj;

/** A centred moving average over time, for matrices with one row per frame. */
final class MovingAverage {
    private MovingAverage() {}

    /** Returns the radius in frames for which a window of {@code 2 * radius + 1} frames is closest to a duration. */
    static int computeRadius(double windowSeconds, double frameRate) {
        return (int) Math.max(0, Math.round((windowSeconds * frameRate - 1) / 2));
    }

    /**
     * Returns a copy of {@code frames} whose first {@code columnCount} columns are averaged over {@code 2 * radius + 1}
     * frames. The first and last frames are replicated beyond the ends.
     */
    static FMatrixRMaj smoothColumns(FMatrixRMaj frames, int columnCount, int radius) {
        FMatrixRMaj smoothed = frames.copy();
        double[] sums = new double[columnCount];
        for (int row = -radius; row < radius; row++) {
            accumulateRow(frames, row, 1, sums);
        }
        double weight = 1.0 / (2 * radius + 1);
        for (int row = 0; row < frames.numRows; row++) {
            accumulateRow(frames, row + radius, 1, sums);
            int rowOffset = row * frames.numCols;
            for (int column = 0; column < columnCount; column++) {
                smoothed.data[rowOffset + column] = (float) (sums[column] * weight);
            }
            accumulateRow(frames, row - radius, -1, sums);
        }
        return smoothed;
    }

    private static void accumulateRow(FMatrixRMaj frames, int row, double sign, double[] sums) {
        int rowOffset = Math.clamp(row, 0, frames.numRows - 1) * frames.numCols;
        for (int column = 0; column < sums.length; column++) {
            sums[column] += sign * frames.data[rowOffset + column];
        }
    }
}
