package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StackedRegressionTest {
    private static final double[] PRIOR = {0.5, 0.3, 0.2};

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.05, 1, 100})
    void matchesGridSearch(double errorScale) {
        DMatrixRMaj errors = RandomMatrices_DDRM.rectangleGaussian(3, 20, 0, 1, random);
        // The last predictor amplifies the first one's errors, so its unconstrained weight is negative.
        IntStream.range(0, 20).forEach(column -> errors.add(2, column, 3 * errors.get(0, column)));

        double[] expected = IntStream.rangeClosed(0, 200)
                .boxed()
                .flatMap(first -> IntStream.rangeClosed(0, 200 - first).mapToObj(second ->
                        new double[] {first / 200.0, second / 200.0, (200 - first - second) / 200.0}))
                .min(Comparator.comparingDouble(weights -> computeObjective(errors, errorScale, weights)))
                .orElseThrow();

        assertThat(StackedRegression.computeWeights(errors, errorScale, PRIOR))
                .containsExactly(expected, within(0.006));
    }

    /** At the minimum on the simplex, each predictor with a positive weight has the least partial derivative. */
    @Test
    void weightsSatisfyTheOptimalityConditions() {
        double[] prior = {0.2, 0.2, 0.2, 0.2, 0.2};
        for (int trial = 0; trial < 500; trial++) {
            // The mixing matrix correlates the predictors' errors.
            SimpleMatrix errors = SimpleMatrix.wrap(RandomMatrices_DDRM.rectangle(5, 5, 0, 1, random))
                    .mult(SimpleMatrix.wrap(RandomMatrices_DDRM.rectangleGaussian(5, 100, 0, 1, random)));

            SimpleMatrix weights = new SimpleMatrix(StackedRegression.computeWeights(errors.getDDRM(), 0.4, prior));

            SimpleMatrix gradient = errors.mult(errors.transpose().mult(weights))
                    .scale(0.4)
                    .plus(weights.minus(new SimpleMatrix(prior)));
            assertThat(weights.elementMin()).isNotNegative();
            assertThat(weights.elementSum()).isCloseTo(1, within(1e-9));
            assertThat(weights.dot(gradient)).as("trial %d", trial).isCloseTo(gradient.elementMin(), within(1e-6));
        }
    }

    private static double computeObjective(DMatrixRMaj errors, double errorScale, double[] weights) {
        SimpleMatrix row = new SimpleMatrix(weights).transpose();
        return errorScale * Math.pow(row.mult(SimpleMatrix.wrap(errors)).normF(), 2)
                + Math.pow(row.minus(new SimpleMatrix(PRIOR).transpose()).normF(), 2);
    }
}
