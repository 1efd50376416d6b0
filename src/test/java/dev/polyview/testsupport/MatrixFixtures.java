package dev.polyview.testsupport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.ejml.ops.ConvertMatrixData;
import org.ejml.simple.SimpleMatrix;

/** Random matrices, conversion to double precision, and approximate comparison, for tests. */
public final class MatrixFixtures {
    private MatrixFixtures() {}

    /** Returns a matrix of independent normal samples with mean 0. */
    public static FMatrixRMaj sampleGaussian(int rowCount, int columnCount, double standardDeviation, Random random) {
        return RandomMatrices_FDRM.rectangleGaussian(rowCount, columnCount, 0, (float) standardDeviation, random);
    }

    /** Returns an array of independent standard normal samples. */
    public static float[] sampleGaussian(int count, Random random) {
        return sampleGaussian(1, count, 1, random).data;
    }

    public static SimpleMatrix toSimpleMatrix(FMatrixRMaj floats) {
        DMatrixRMaj doubles = new DMatrixRMaj(floats.numRows, floats.numCols);
        ConvertMatrixData.convert(floats, doubles);
        return SimpleMatrix.wrap(doubles);
    }

    public static void assertClose(SimpleMatrix actual, SimpleMatrix expected, double tolerance) {
        assertThat(actual.hasUncountable()).as("contains NaN or infinity").isFalse();
        assertThat(actual.minus(expected).elementMaxAbs())
                .as("maximum absolute difference")
                .isLessThanOrEqualTo(tolerance);
    }
}
