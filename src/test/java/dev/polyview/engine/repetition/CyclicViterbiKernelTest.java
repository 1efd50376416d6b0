package dev.polyview.engine.repetition;

import static dev.polyview.engine.repetition.CyclicViterbiKernel.MAX_POINT_COST;
import static dev.polyview.engine.repetition.CyclicViterbiKernel.WARP_COST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CyclicViterbiKernelTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 4, 7, 8, 15, 16, 17, 32, 45})
    void pathHasTheMinimumCostOfTheScalarRecursion(int stateCount) {
        Random random = new Random(stateCount);
        FMatrixRMaj template = RandomMatrices_FDRM.rectangle(stateCount, 1 + random.nextInt(8), random);
        FMatrixRMaj points = RandomMatrices_FDRM.rectangle(100, template.numCols, random);

        int[] path = CyclicViterbiKernel.decodePath(points, template);

        double pathCost = 0;
        for (int row = 0; row < path.length; row++) {
            int advance = row == 0 ? 1 : path[row] - path[row - 1];
            assertThat(advance).isBetween(0, 2);
            pathCost += computeStepCost(points, row, template, Math.floorMod(path[row], stateCount), advance);
        }
        assertThat(pathCost).isCloseTo(computeMinimumCost(points, template), within(1e-4));
    }

    private static double computeMinimumCost(FMatrixRMaj points, FMatrixRMaj template) {
        double[] costs = new double[template.numRows];
        for (int row : IntStream.range(0, points.numRows).toArray()) {
            double[] previous = costs.clone();
            Arrays.setAll(
                    costs,
                    state -> IntStream.rangeClosed(0, 2)
                            .mapToDouble(advance -> previous[Math.floorMod(state - advance, previous.length)]
                                    + computeStepCost(points, row, template, state, advance))
                            .min()
                            .orElseThrow());
        }
        return Arrays.stream(costs).min().orElseThrow();
    }

    private static double computeStepCost(FMatrixRMaj points, int row, FMatrixRMaj template, int state, int advance) {
        return Math.min(Trajectory.computeSquaredDistance(points, row, template, state), MAX_POINT_COST)
                + (advance == 1 ? 0 : WARP_COST);
    }
}
