package dev.polyview.engine.repetition;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.polyview.engine.math.ElementwiseKernel;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import org.ejml.data.FMatrixRMaj;

/**
 * SIMD Viterbi decoding of a hidden Markov model whose states form a ring. Each point advances by one state or, at
 * {@link #WARP_COST}, by none or two. A point costs its squared distance from its state.
 */
final class CyclicViterbiKernel {
    static final float WARP_COST = 0.07f;

    /** Bounds the cost of a point, so that another movement is passed in one state. */
    static final float MAX_POINT_COST = 1;

    private final int stateCount;
    private final int paddedCount;

    /** Shape [components, {@link #paddedCount}]. */
    private final float[] means;

    /** For each point and vector of states, a bit for each lane that stayed and then one for each lane that skipped. */
    private final int[] decisions;

    private CyclicViterbiKernel(FMatrixRMaj template, int pointCount) {
        stateCount = template.numRows;
        paddedCount = ElementwiseKernel.roundUpToLanes(stateCount);
        means = new float[template.numCols * paddedCount];
        decisions = new int[pointCount * (paddedCount / LANES)];
        for (int state = 0; state < stateCount; state++) {
            for (int column = 0; column < template.numCols; column++) {
                means[column * paddedCount + state] = template.unsafe_get(state, column);
            }
        }
    }

    /**
     * Returns the state of each point, unwrapped: it increases by the number of states in each cycle.
     *
     * @param template shape [states, components], with at least two states
     */
    static int[] decodePath(FMatrixRMaj points, FMatrixRMaj template) {
        return new CyclicViterbiKernel(template, points.numRows).decodePath(points);
    }

    private int[] decodePath(FMatrixRMaj points) {
        // The cost of state s is at s + 2, after copies of the last two states' costs.
        float[] costs = new float[paddedCount + 2];
        for (int row = 0; row < points.numRows; row++) {
            updateCosts(points, row, costs);
        }
        int state = 0;
        for (int candidate = 1; candidate < stateCount; candidate++) {
            state = costs[candidate + 2] < costs[state + 2] ? candidate : state;
        }
        int[] path = new int[points.numRows];
        for (int row = path.length - 1; row >= 0; row--) {
            path[row] = state;
            int wrapped = Math.floorMod(state, stateCount);
            int bits = decisions[(row * paddedCount + wrapped) / LANES] >>> (wrapped % LANES);
            state -= ((bits >>> LANES) & 1) == 1 ? 2 : 1 - (bits & 1);
        }
        return path;
    }

    private void updateCosts(FMatrixRMaj points, int row, float[] costs) {
        // Subtracting a constant preserves the precision of a long trajectory.
        float baseline = costs[0];
        for (int state = paddedCount - LANES; state >= 0; state -= LANES) {
            FloatVector distance = FloatVector.zero(FLOATS);
            for (int column = 0; column < points.numCols; column++) {
                FloatVector difference = fromArray(FLOATS, means, column * paddedCount + state)
                        .sub(points.data[row * points.numCols + column]);
                distance = difference.fma(difference, distance);
            }
            FloatVector cost = fromArray(FLOATS, costs, state + 1);
            FloatVector stayCost = fromArray(FLOATS, costs, state + 2).add(WARP_COST);
            FloatVector skipCost = fromArray(FLOATS, costs, state).add(WARP_COST);
            VectorMask<Float> stays = stayCost.lt(cost);
            cost = cost.blend(stayCost, stays);
            VectorMask<Float> skips = skipCost.lt(cost);
            cost.blend(skipCost, skips)
                    .add(distance.min(MAX_POINT_COST).sub(baseline))
                    .intoArray(costs, state + 2);
            decisions[(row * paddedCount + state) / LANES] = (int) (stays.toLong() | (skips.toLong() << LANES));
        }
        costs[0] = costs[stateCount];
        costs[1] = costs[stateCount + 1];
    }
}
