package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.DesignMatrix.selectRows;
import static dev.polyview.engine.math.MatrixProducts.computeGram;
import static dev.polyview.engine.math.MatrixProducts.computeScatter;
import static dev.polyview.engine.math.MatrixProducts.multiply;
import static dev.polyview.engine.math.MatrixProducts.multiplyTransposeA;
import static org.ejml.dense.row.CommonOps_FDRM.transpose;

import dev.polyview.engine.math.Cholesky;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Ridge regression from standardised features to one-hot labels. Leave-group-out scores are computed in closed form
 * from the same factorisation (An, Liu and Venkatesh, 2007).
 *
 * @param weights shape [labels, features + 1], for unstandardised features, with the intercept in the last column
 * @param heldOutScores shape [examples, labels]; each example's scores from a fit without its group
 */
record RidgeRegression(FMatrixRMaj weights, FMatrixRMaj heldOutScores) {
    /** The L2 penalty, for rows scaled to a mean squared norm of about 1. */
    static final float PENALTY = 0.05f;

    private static final float JITTER = 1e-7f;

    /** The dual form is used up to this many examples for each feature, beyond which the primal form is faster. */
    private static final double MAX_DUAL_ASPECT_RATIO = 2;

    /** {@code duals} has a row for each example, whose features it weights. */
    record DualSolution(FMatrixRMaj duals, FMatrixRMaj heldOutScores) {}

    /**
     * Fits the regression.
     *
     * @param targets shape [examples, labels]
     * @param groups the cross-validation group of each example
     */
    static RidgeRegression fit(DesignMatrix design, FMatrixRMaj targets, int[] groups) {
        if (design.x.numRows > MAX_DUAL_ASPECT_RATIO * design.x.numCols) {
            return solvePrimal(design, targets, groups);
        }
        DualSolution solution = solveDual(design.getGram(), targets, groups);
        return new RidgeRegression(design.computeWeights(solution.duals), solution.heldOutScores);
    }

    /** Reads only the upper triangle of {@code gram}. */
    static DualSolution solveDual(FMatrixRMaj gram, FMatrixRMaj targets, int[] groups) {
        FMatrixRMaj whitener = Cholesky.computeWhiteningMatrix(gram, PENALTY);
        FMatrixRMaj duals = multiply(whitener, multiplyTransposeA(whitener, targets));
        return new DualSolution(
                duals,
                computeHeldOutScores(
                        targets, duals, groups, rowIndices -> computeGram(selectRows(whitener, rowIndices))));
    }

    /** Returns the same solution as {@link #solveDual}, in time that is linear in the number of examples. */
    private static RidgeRegression solvePrimal(DesignMatrix design, FMatrixRMaj targets, int[] groups) {
        FMatrixRMaj x = design.x;
        FMatrixRMaj whitener = Cholesky.computeWhiteningMatrix(computeScatter(x), PENALTY);
        FMatrixRMaj whitened = MatrixProducts.multiplyByUpperTriangular(x.copy(), whitener);
        FMatrixRMaj solution = multiplyTransposeA(whitened, targets);
        FMatrixRMaj residuals = CommonOps_FDRM.subtract(targets, multiply(whitened, solution), null);
        return new RidgeRegression(
                design.unstandardize(transpose(multiply(whitener, solution), null)),
                computeHeldOutScores(
                        targets,
                        residuals,
                        groups,
                        rowIndices -> CommonOps_FDRM.subtract(
                                CommonOps_FDRM.identity(rowIndices.length),
                                computeGram(selectRows(whitened, rowIndices)),
                                null)));
    }

    /**
     * A group's held-out residuals are {@code inverse(B) * residuals}, where B is its block of {@code I - H} and H is
     * the hat matrix. The dual form passes both divided by the penalty, which cancels.
     */
    private static FMatrixRMaj computeHeldOutScores(
            FMatrixRMaj targets, FMatrixRMaj residuals, int[] groups, Function<int[], FMatrixRMaj> groupBlock) {
        FMatrixRMaj scores = targets.copy();
        int labelCount = targets.numCols;
        for (int group : Arrays.stream(groups).distinct().toArray()) {
            int[] rowIndices = IntStream.range(0, groups.length)
                    .filter(row -> groups[row] == group)
                    .toArray();
            FMatrixRMaj whitener = Cholesky.computeWhiteningMatrix(groupBlock.apply(rowIndices), JITTER);
            FMatrixRMaj heldOutResiduals =
                    multiply(whitener, multiplyTransposeA(whitener, selectRows(residuals, rowIndices)));
            for (int i = 0; i < rowIndices.length; i++) {
                ElementwiseKernel.addScaled(
                        heldOutResiduals.data, i * labelCount, -1, scores.data, rowIndices[i] * labelCount, labelCount);
            }
        }
        return scores;
    }
}
