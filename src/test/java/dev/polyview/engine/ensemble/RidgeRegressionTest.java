package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RidgeRegressionTest {
    private static final int LABEL_COUNT = 3;

    private final Random random = new Random(1);

    @ParameterizedTest(name = "{0} features, {1} clips")
    @CsvSource({"60, 24", "8, 48"})
    void weightsAndHeldOutScoresMatchDirectSolution(int featureCount, int exampleCount) {
        FMatrixRMaj x = MatrixFixtures.sampleGaussian(exampleCount, featureCount + 1, 3, random);
        CommonOps_FDRM.add(x, 5);
        IntStream.range(0, exampleCount).forEach(clip -> x.set(clip, featureCount, 1));
        SimpleMatrix raw = MatrixFixtures.toSimpleMatrix(x).transpose();
        FMatrixRMaj targets = MatrixFixtures.sampleGaussian(exampleCount, LABEL_COUNT, 1, random);

        RidgeRegression ridge = RidgeRegression.fit(
                new DesignMatrix(x),
                targets,
                IntStream.range(0, exampleCount)
                        .map(clip -> clip * 4 / exampleCount)
                        .toArray());

        SimpleMatrix standardised = MatrixFixtures.toSimpleMatrix(x);
        SimpleMatrix y = MatrixFixtures.toSimpleMatrix(targets);
        int quarter = exampleCount / 4;
        SimpleMatrix withoutFirstGroup = solve(standardised.rows(quarter, exampleCount), y.rows(quarter, exampleCount));
        assertThat(MatrixFixtures.toSimpleMatrix(ridge.weights())
                        .mult(raw)
                        .transpose()
                        .minus(standardised.mult(solve(standardised, y)))
                        .elementMaxAbs())
                .isLessThan(2e-3);
        assertThat(MatrixFixtures.toSimpleMatrix(ridge.heldOutScores())
                        .rows(0, quarter)
                        .minus(standardised.rows(0, quarter).mult(withoutFirstGroup))
                        .elementMaxAbs())
                .isLessThan(2e-3);
    }

    private static SimpleMatrix solve(SimpleMatrix x, SimpleMatrix y) {
        return x.transpose()
                .mult(x)
                .plus(RidgeRegression.PENALTY, SimpleMatrix.identity(x.getNumCols()))
                .solve(x.transpose().mult(y));
    }
}
