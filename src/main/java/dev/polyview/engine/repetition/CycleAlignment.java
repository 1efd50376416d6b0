package dev.polyview.engine.repetition;

import static dev.polyview.engine.repetition.CyclicViterbiKernel.MAX_POINT_COST;
import static dev.polyview.engine.repetition.CyclicViterbiKernel.WARP_COST;

import dev.polyview.engine.math.ElementwiseKernel;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** The alignment of a {@link Trajectory} to a cyclic template, which is learned from it by Viterbi training. */
final class CycleAlignment {
    private static final int ITERATION_COUNT = 2;

    private final FMatrixRMaj points;

    /** Shape [states, components]. */
    private final FMatrixRMaj template;

    /** The {@linkplain CyclicViterbiKernel#decodePath unwrapped state} of each point. */
    private int[] path = {};

    /** The template starts as the {@code stateCount} points from {@code seedIndex}. */
    CycleAlignment(FMatrixRMaj points, int seedIndex, int stateCount) {
        this.points = points;
        template = CommonOps_FDRM.extract(points, seedIndex, seedIndex + stateCount, 0, points.numCols);
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            path = CyclicViterbiKernel.decodePath(points, template);
            updateTemplate();
        }
    }

    /** Returns the number of cycles from the first point to the point at {@code index}. */
    double getPhase(int index) {
        return (double) (path[index] - path[0]) / template.numRows;
    }

    double getCycleCount() {
        return getPhase(path.length - 1);
    }

    /**
     * Returns the cost of the alignment as a fraction of the trajectory's energy, with Bessel's correction for the number
     * of cycles, which must exceed 1. Identical cycles give 0.
     */
    double computeError() {
        double residual = 0;
        int warpCount = 0;
        for (int row = 0; row < path.length; row++) {
            int state = Math.floorMod(path[row], template.numRows);
            residual += Math.min(Trajectory.computeSquaredDistance(points, row, template, state), MAX_POINT_COST);
            warpCount += row == 0 || path[row] - path[row - 1] == 1 ? 0 : 1;
        }
        return (residual * getCycleCount() / (getCycleCount() - 1) + (double) WARP_COST * warpCount)
                / ElementwiseKernel.sumSquares(points.data, 0, points.getNumElements());
    }

    /** Sets each state to the mean of its points. A state that was always skipped keeps its value. */
    private void updateTemplate() {
        int width = points.numCols;
        int[] pointCounts = new int[template.numRows];
        for (int row = 0; row < path.length; row++) {
            int state = Math.floorMod(path[row], template.numRows);
            float weight = 1f / ++pointCounts[state];
            for (int column = 0; column < width; column++) {
                int index = state * width + column;
                template.data[index] += weight * (points.data[row * width + column] - template.data[index]);
            }
        }
    }
}
