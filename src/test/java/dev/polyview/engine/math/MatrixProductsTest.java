package dev.polyview.engine.math;

import static dev.polyview.testsupport.MatrixFixtures.assertClose;
import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.MatrixFeatures_FDRM;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares {@link SmallGemmKernel} and {@link MatrixProducts} with EJML's pure Java implementations. */
class MatrixProductsTest {
    @Property(tries = 80, seed = "1")
    void smallGemmKernelMatchesEjmlForRandomShapes(
            @ForAll @IntRange(min = 1, max = 13) int rowCount,
            @ForAll @IntRange(min = 1, max = 210) int termCount,
            @ForAll @IntRange(min = 1, max = 140) int columnCount,
            @ForAll boolean transposed) {
        Random random = new Random(rowCount + termCount);
        int width = SmallGemmKernel.computePaddedWidth(columnCount);
        FMatrixRMaj a = sampleGaussian(rowCount, termCount, 1, random);
        FMatrixRMaj b = sampleGaussian(termCount, width, 1, random);
        FMatrixRMaj c = sampleGaussian(rowCount, width, 1, random);
        SimpleMatrix expected = toSimpleMatrix(c).plus(toSimpleMatrix(a).mult(toSimpleMatrix(b)));

        if (transposed) {
            new SmallGemmKernel(1, rowCount, width, width, width)
                    .addProduct(CommonOps_FDRM.transpose(a, null).data, 0, b.data, 0, c.data, 0, rowCount, termCount);
        } else {
            new SmallGemmKernel(termCount, 1, width, width, width)
                    .addProduct(a.data, 0, b.data, 0, c.data, 0, rowCount, termCount);
        }

        assertClose(toSimpleMatrix(c), expected, 1e-4);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "7, 3, 5", "0, 4, 2", "3, 0, 2", "1100, 800, 700"})
    void multiplyMatchesEjml(int rowCount, int termCount, int columnCount) {
        Random random = new Random(1);
        FMatrixRMaj a = sampleGaussian(rowCount, termCount, 1, random);
        FMatrixRMaj b = sampleGaussian(termCount, columnCount, 1, random);

        assertClose(
                toSimpleMatrix(MatrixProducts.multiply(a, b)), toSimpleMatrix(a).mult(toSimpleMatrix(b)), 1e-3);
    }

    @Test
    void addScatterFillsUpperTriangleAcrossMultipleNativeCalls() {
        FMatrixRMaj x = sampleGaussian(2000, 800, 0.1, new Random(1));
        FMatrixRMaj sum = new FMatrixRMaj(800, 800);

        MatrixProducts.addScatter(x, sum);

        CommonOps_FDRM.symmUpperToFull(sum);
        assertClose(toSimpleMatrix(sum), toSimpleMatrix(x).transpose().mult(toSimpleMatrix(x)), 1e-3);
    }

    @Test
    void rejectsIncompatibleShapesBeforeNativeCall() {
        assertThatThrownBy(() -> MatrixProducts.multiply(new FMatrixRMaj(2, 3), new FMatrixRMaj(4, 2)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "7, 5, 3", "900, 1100, 700"})
    void transposedAndTriangularProductsMatchEjml(int rowCount, int termCount, int columnCount) {
        Random random = new Random(1);
        FMatrixRMaj a = sampleGaussian(rowCount, termCount, 0.1, random),
                b = sampleGaussian(termCount, columnCount, 0.1, random);
        FMatrixRMaj upper = RandomMatrices_FDRM.triangularUpper(termCount, 0, -0.1f, 0.1f, random);
        FMatrixRMaj expected = CommonOps_FDRM.mult(a, b, null),
                reusedOutput = sampleGaussian(rowCount + 1, columnCount, 1, random);

        MatrixProducts.setProduct(a, b, reusedOutput);
        FMatrixRMaj gram = MatrixProducts.computeGram(a);
        CommonOps_FDRM.symmUpperToFull(gram);

        assertThat(List.of(
                        reusedOutput,
                        MatrixProducts.multiplyTransposeA(CommonOps_FDRM.transpose(a, null), b),
                        MatrixProducts.multiplyTransposeB(a, CommonOps_FDRM.transpose(b, null))))
                .allMatch(product -> MatrixFeatures_FDRM.isEquals(product, expected, 1e-4f));
        assertThat(MatrixFeatures_FDRM.isEquals(gram, CommonOps_FDRM.multTransB(a, a, null), 1e-4f))
                .isTrue();
        assertThat(MatrixFeatures_FDRM.isEquals(
                        MatrixProducts.multiplyByUpperTriangular(a.copy(), upper),
                        CommonOps_FDRM.mult(a, upper, null),
                        1e-4f))
                .isTrue();
    }
}
