package dev.polyview.engine.instant;

import static dev.polyview.engine.math.MatrixProducts.multiply;
import static dev.polyview.engine.math.MatrixProducts.multiplyTransposeA;
import static dev.polyview.engine.math.MatrixProducts.multiplyTransposeB;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.ensemble.DesignMatrix;
import dev.polyview.engine.math.Cholesky;
import dev.polyview.engine.math.MatrixProducts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The ridge regressions from one view's instant features to one-hot labels. The live features come first, so the leading
 * block of one Cholesky factor gives their solution too.
 *
 * @param heldOutScores the scores of the last rows, from a fit on the others
 */
record InstantRegression(FMatrixRMaj weights, FMatrixRMaj liveWeights, FMatrixRMaj heldOutScores) {
    /** The L2 penalty for each row, which has a mean squared norm of about 1. */
    private static final float PENALTY_PER_ROW = 4e-5f;

    /** {@code features} has an unused last column, and is overwritten. */
    static InstantRegression fit(
            FMatrixRMaj features, FMatrixRMaj targets, int heldOutRowCount, int liveFeatureCount, TaskContext context) {
        DesignMatrix design = new DesignMatrix(features);
        int fittedRowCount = features.numRows - heldOutRowCount;
        FMatrixRMaj fitted = FMatrixRMaj.wrap(fittedRowCount, features.numCols, features.data);
        FMatrixRMaj heldOut = new FMatrixRMaj(heldOutRowCount, features.numCols);
        System.arraycopy(features.data, fitted.getNumElements(), heldOut.data, 0, heldOut.getNumElements());
        List<FMatrixRMaj> scatters = context.map(List.of(fitted, heldOut), MatrixProducts::computeScatter);
        CommonOps_FDRM.addEquals(scatters.getLast(), scatters.getFirst());
        List<FMatrixRMaj> whiteners = context.map(
                scatters, scatter -> Cholesky.computeWhiteningMatrix(scatter, PENALTY_PER_ROW * features.numRows));

        FMatrixRMaj fittedTargets = FMatrixRMaj.wrap(fittedRowCount, targets.numCols, targets.data);
        FMatrixRMaj heldOutScores = multiplyTransposeB(
                heldOut,
                multiplyTransposeB(
                        multiply(multiplyTransposeA(fittedTargets, fitted), whiteners.getFirst()),
                        whiteners.getFirst()));
        FMatrixRMaj whitener = whiteners.getLast();
        FMatrixRMaj whitened = multiply(multiplyTransposeA(targets, features), whitener);
        FMatrixRMaj weights = design.unstandardize(multiplyTransposeB(whitened, whitener));
        // The intercept's column is orthogonal to the centred features, so it can be retained alone.
        int interceptColumn = features.numCols - 1;
        for (int label = 0; label < whitened.numRows; label++) {
            Arrays.fill(
                    whitened.data,
                    whitened.getIndex(label, liveFeatureCount),
                    whitened.getIndex(label, interceptColumn),
                    0);
        }
        FMatrixRMaj paddedWeights = design.unstandardize(multiplyTransposeB(whitened, whitener));
        int[] liveColumns = IntStream.concat(IntStream.range(0, liveFeatureCount), IntStream.of(interceptColumn))
                .toArray();
        FMatrixRMaj liveWeights = CommonOps_FDRM.extract(
                paddedWeights,
                IntStream.range(0, weights.numRows).toArray(),
                weights.numRows,
                liveColumns,
                liveColumns.length,
                null);
        return new InstantRegression(weights, liveWeights, heldOutScores);
    }
}
