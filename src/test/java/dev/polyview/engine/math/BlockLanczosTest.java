package dev.polyview.engine.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.NormOps_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Uses matrices with known eigenvalues: a diagonal matrix transformed by two random Householder reflections. */
class BlockLanczosTest {
    private static final int MATRIX_SIZE = 1400;
    private static final int PAIR_COUNT = 40;

    static Stream<Arguments> createSpectra() {
        return Stream.of(
                createSpectrum("typical of CCA", true, k -> 0.5 + 4 / (1 + k / 20.0)),
                createSpectrum("typical of PCA", true, k -> 100 / Math.pow(1 + k, 1.5)),
                createSpectrum("multiplicity 3", true, k -> 1 / (1 + Math.floor(k / 3.0) / 5)),
                createSpectrum("constant", false, _ -> 2),
                createSpectrum("low rank", false, k -> Math.max(0, 50 - k)),
                createSpectrum("one dominant eigenvalue", false, k -> k == 0 ? 1e3 : 1 / (1.0 + k / 20.0) / 1e1),
                createSpectrum(
                        "multiplicity greater than the block size", false, k -> k < 38 ? 3 : 1 / (1 + k / 100.0)),
                createSpectrum("zero", false, _ -> 0));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("createSpectra")
    void findsLeadingEigenpairs(String name, boolean lanczosMustConverge, IntToDoubleFunction eigenvalueByIndex) {
        Random random = new Random(1);
        FMatrixRMaj matrix = new FMatrixRMaj(MATRIX_SIZE, MATRIX_SIZE);
        IntStream.range(0, MATRIX_SIZE).forEach(k -> matrix.set(k, k, (float) eigenvalueByIndex.applyAsDouble(k)));
        applyRandomReflection(matrix, random);
        applyRandomReflection(matrix, random);

        Eigenpairs pairs = Eigenpairs.computeLeading(matrix.copy(), PAIR_COUNT, 1e-6f);

        assertThat(pairs.count()).isEqualTo(eigenvalueByIndex.applyAsDouble(0) > 0 ? PAIR_COUNT : 0);
        SimpleMatrix vectors = MatrixFixtures.toSimpleMatrix(pairs.vectors());
        SimpleMatrix transformedVectors = MatrixFixtures.toSimpleMatrix(matrix).mult(vectors);
        for (int k = 0; k < pairs.count(); k++) {
            double expected = eigenvalueByIndex.applyAsDouble(k);
            assertThat((double) pairs.values().get(k))
                    .isCloseTo(expected, within(1e-3 * expected + 1e-6 * eigenvalueByIndex.applyAsDouble(0)));
            assertThat(transformedVectors
                            .getColumn(k)
                            .minus(vectors.getColumn(k).scale(expected))
                            .normF())
                    .isLessThan(0.01 * expected);
        }
        MatrixFixtures.assertClose(vectors.transpose().mult(vectors), SimpleMatrix.identity(pairs.count()), 1e-4);
        if (lanczosMustConverge) {
            assertThat(BlockLanczos.computeLeading(matrix, PAIR_COUNT, 1e-6f)).isPresent();
        }
    }

    private static Arguments createSpectrum(
            String name, boolean lanczosMustConverge, IntToDoubleFunction eigenvalueByIndex) {
        return Arguments.of(name, lanczosMustConverge, eigenvalueByIndex);
    }

    private static void applyRandomReflection(FMatrixRMaj matrix, Random random) {
        FMatrixRMaj normal = MatrixFixtures.sampleGaussian(MATRIX_SIZE, 1, 1, random);
        NormOps_FDRM.normalizeF(normal);
        CommonOps_FDRM.multAddTransB(-2, CommonOps_FDRM.mult(matrix, normal, null), normal, matrix);
        CommonOps_FDRM.multAdd(-2, normal, CommonOps_FDRM.multTransA(normal, matrix, null), matrix);
    }
}
