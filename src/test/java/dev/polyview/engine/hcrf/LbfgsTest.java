package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LbfgsTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(1));

    @ParameterizedTest
    @CsvSource({"1, 0", "0.02, 0", "0.3, 5"})
    void convergesToStationaryPointOfBruteForceObjective(double penalty, double inverseTemperature) {
        Random random = new Random(1);
        List<HcrfExample> examples = IntStream.range(0, 12)
                .mapToObj(i -> new HcrfExample(sampleGaussian(2 + i % 3, 2, 2, random), i / 4))
                .toList();
        HcrfSettings settings = HcrfSettings.builder(OptimizerType.LBFGS)
                .stateCount(3)
                .epochCount(2000)
                .penalty(penalty)
                .inverseTemperature(inverseTemperature)
                .build();

        Hcrf model = HcrfTrainer.fit(examples, 3, settings, 1, CONTEXT);

        // Excludes the trivial stationary point at which all weights are zero.
        assertThat(BruteForceHcrf.computeLoss(model, examples)).isLessThan(0.9 * examples.size() * Math.log(3));
        for (FMatrixRMaj weights : List.of(model.emissionWeights(), model.stateWeights(), model.transitionWeights())) {
            for (int i = 0; i < weights.getNumElements(); i++) {
                assertThat(BruteForceHcrf.estimateDerivative(model, examples, weights.data, i)
                                + penalty * weights.data[i])
                        .isCloseTo(0, within(2e-4));
            }
        }
    }

    @Test
    void minimizesRosenbrockFunction() {
        float[] point = {-1.2f, 1};

        Lbfgs.minimize(LbfgsTest::evaluateRosenbrock, point, 60, CONTEXT);

        assertThat(point).containsExactly(new float[] {1, 1}, within(1e-4f));
    }

    private static Objective.Point evaluateRosenbrock(float[] point) {
        double xResidual = 1.0 - point[0];
        double yResidual = point[1] - (double) point[0] * point[0];
        float[] gradient = {(float) (-2 * xResidual - 400 * point[0] * yResidual), (float) (200 * yResidual)};
        return new Objective.Point(point, xResidual * xResidual + 100 * yResidual * yResidual, gradient);
    }
}
