package dev.polyview.engine.math;

import static dev.polyview.testsupport.MatrixFixtures.assertClose;
import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests {@link Eigenpairs} and {@link Cholesky} on the same full-rank and degenerate scatter matrices. */
class DecompositionsTest {
    static Stream<Arguments> createScatterMatrices() {
        Random random = new Random(1);
        return Stream.of(
                Arguments.of(computeScatter(sampleGaussian(90, 30, 0.1, random)), 30),
                Arguments.of(computeScatter(sampleGaussian(4, 30, 0.1, random)), 4),
                Arguments.of(computeScatter(sampleGaussian(5, 1, 1, random)), 1),
                Arguments.of(CommonOps_FDRM.identity(12), 12),
                Arguments.of(new FMatrixRMaj(6, 6), 0));
    }

    @ParameterizedTest(name = "rank {1}")
    @MethodSource("createScatterMatrices")
    void leadingEigenpairsMatchEjmlSvd(FMatrixRMaj scatter, int rank) {
        SimpleMatrix matrix = toSimpleMatrix(scatter);
        double[] singularValues = matrix.svd().getSingularValues();

        Eigenpairs pairs = Eigenpairs.computeLeading(scatter.copy(), 10, 1e-5f);

        assertThat(pairs.count()).isEqualTo(Math.min(10, rank));
        SimpleMatrix vectors = toSimpleMatrix(pairs.vectors());
        for (int k = 0; k < pairs.count(); k++) {
            assertThat((double) pairs.values().get(k)).isCloseTo(singularValues[k], within(1e-5));
            assertClose(matrix.mult(vectors.getColumn(k)), vectors.getColumn(k).scale(singularValues[k]), 1e-4);
        }
        assertClose(vectors.transpose().mult(vectors), SimpleMatrix.identity(pairs.count()), 1e-4);
    }

    @ParameterizedTest(name = "rank {1}")
    @MethodSource("createScatterMatrices")
    void whiteningTransformsRegularizedMatrixToIdentity(FMatrixRMaj scatter) {
        SimpleMatrix identity = SimpleMatrix.identity(scatter.numRows);

        SimpleMatrix whiteningMatrix = toSimpleMatrix(Cholesky.computeWhiteningMatrix(scatter, 0.01f));

        assertClose(
                whiteningMatrix
                        .transpose()
                        .mult(toSimpleMatrix(scatter).plus(0.01, identity))
                        .mult(whiteningMatrix),
                identity,
                1e-4);
    }

    @Test
    void increasesRidgeUntilMatrixIsPositiveDefinite() {
        FMatrixRMaj whiteningMatrix = Cholesky.computeWhiteningMatrix(CommonOps_FDRM.diag(0.99f, -0.0075f), 1e-4f);

        assertThat(whiteningMatrix.data).containsExactly(new float[] {1, 0, 0, 20}, within(1e-3f));
    }

    private static FMatrixRMaj computeScatter(FMatrixRMaj x) {
        return CommonOps_FDRM.multTransA(x, x, null);
    }
}
