package dev.polyview.engine.ensemble;

import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** The standardised features of a regression's examples, whose rows have a mean squared norm of about 1. */
public final class DesignMatrix {
    /**
     * The fraction of the mean variance that is added to each feature's, so that rare activations are not amplified.
     */
    private static final double VARIANCE_SHRINKAGE = 0.2;

    private static final double MIN_VARIANCE = 1e-6;

    /** Shape [examples, features + 1]. The last column is 1, for the intercept. */
    final FMatrixRMaj x;

    private final float[] shifts;
    private final float[] scales;
    private @Nullable FMatrixRMaj gram;

    /** {@code x} has an unused last column, and is overwritten. */
    public DesignMatrix(FMatrixRMaj x) {
        this.x = x;
        shifts = new float[x.numCols - 1];
        scales = new float[x.numCols - 1];
        standardize(x, shifts, scales);
    }

    /** Returns the upper triangle of the Gram matrix, which is cached. This method is not thread-safe. */
    FMatrixRMaj getGram() {
        if (gram == null) {
            gram = MatrixProducts.computeGram(x);
        }
        return gram;
    }

    /** Returns the weights of a dual solution, as {@link #unstandardize} does. */
    FMatrixRMaj computeWeights(FMatrixRMaj duals) {
        return unstandardize(MatrixProducts.multiplyTransposeA(duals, x));
    }

    /** Converts weights of shape [labels, features + 1] in place, so that they apply to the original features. */
    public FMatrixRMaj unstandardize(FMatrixRMaj weights) {
        for (int label = 0; label < weights.numRows; label++) {
            double shift = 0;
            for (int feature = 0; feature < shifts.length; feature++) {
                int offset = label * weights.numCols + feature;
                weights.data[offset] *= scales[feature];
                shift += weights.data[offset] * shifts[feature];
            }
            weights.add(label, shifts.length, (float) shift);
        }
        return weights;
    }

    static FMatrixRMaj selectRows(FMatrixRMaj matrix, int[] rows) {
        FMatrixRMaj selected = new FMatrixRMaj(rows.length, matrix.numCols);
        for (int row = 0; row < rows.length; row++) {
            System.arraycopy(
                    matrix.data, rows[row] * matrix.numCols, selected.data, row * matrix.numCols, matrix.numCols);
        }
        return selected;
    }

    /** Standardises {@code x} in place, writes the shifts and scales, and fills the last column with ones. */
    private static void standardize(FMatrixRMaj x, float[] shifts, float[] scales) {
        int rowCount = x.numRows;
        int featureCount = shifts.length;
        float[] means = FeatureMatrix.ofValues(x).computeMeanOffsets();
        float[] sumsOfSquares = sumSquaredDeviations(x, means, featureCount);
        double varianceFloor = MIN_VARIANCE;
        for (float sumOfSquares : sumsOfSquares) {
            varianceFloor += VARIANCE_SHRINKAGE * sumOfSquares / rowCount / featureCount;
        }
        double expectedSquaredNorm = 1;
        for (float sumOfSquares : sumsOfSquares) {
            expectedSquaredNorm += sumOfSquares / (sumOfSquares + varianceFloor * rowCount);
        }
        for (int feature = 0; feature < featureCount; feature++) {
            shifts[feature] = -means[feature];
            scales[feature] =
                    (float) (1 / Math.sqrt((sumsOfSquares[feature] / rowCount + varianceFloor) * expectedSquaredNorm));
        }
        transformRows(x, shifts, scales);
    }

    private static float[] sumSquaredDeviations(FMatrixRMaj x, float[] means, int featureCount) {
        float[] sums = new float[featureCount];
        for (int row = 0; row < x.numRows; row++) {
            ElementwiseKernel.addSquaredDifferences(x.data, row * x.numCols, means, 0, sums);
        }
        return sums;
    }

    private static void transformRows(FMatrixRMaj x, float[] shifts, float[] scales) {
        for (int offset = 0; offset < x.getNumElements(); offset += x.numCols) {
            ElementwiseKernel.shiftAndScale(x.data, offset, shifts, scales, x.data, offset);
            x.data[offset + shifts.length] = 1;
        }
    }
}
