package dev.polyview.engine.ensemble;

import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Stacked regression (Breiman, 1996): the convex combination of several predictors with the least held-out error. */
final class StackedRegression {
    private static final double TOLERANCE = 1e-9;

    /** Bounds the time if rounding errors cause a cycle. */
    private static final int MAX_PIVOT_COUNT = 1000;

    private StackedRegression() {}

    /**
     * Minimises {@code errorScale |w' errors|^2 + |w - prior|^2} over the non-negative {@code w} that sum to 1. It solves
     * the equivalent linear complementarity problem by Murty's least-index principal pivoting.
     *
     * @param errors shape [predictors, held-out values]
     * @param prior sums to 1
     */
    static double[] computeWeights(DMatrixRMaj errors, double errorScale, double[] prior) {
        DMatrixRMaj products = new DMatrixRMaj(prior.length, prior.length);
        // Since the weights sum to 1, the penalty is a quadratic form. Adding 1 to its elements adds a constant, and
        // makes it positive definite.
        double constant =
                1 + Arrays.stream(prior).map(weight -> weight * weight).sum();
        Arrays.setAll(products.data, index -> {
            int row = index / prior.length, column = index % prior.length;
            return (row == column ? 1 : 0) - prior[row] - prior[column] + constant;
        });
        CommonOps_DDRM.multAddTransB(errorScale, errors, errors, products);
        BitSet active = new BitSet();
        active.set(0, prior.length);
        for (int pivotCount = 0; pivotCount < MAX_PIVOT_COUNT; pivotCount++) {
            DMatrixRMaj weights = solveActive(products, active.stream().toArray());
            DMatrixRMaj gradient = CommonOps_DDRM.mult(products, weights, null);
            OptionalInt violation = IntStream.range(0, prior.length)
                    .filter(index -> active.get(index) ? weights.get(index) < 0 : gradient.get(index) < 1 - TOLERANCE)
                    .findFirst();
            if (violation.isEmpty()) {
                CommonOps_DDRM.divide(weights, CommonOps_DDRM.elementSum(weights));
                return weights.data;
            }
            active.flip(violation.getAsInt());
        }
        return prior.clone();
    }

    /** Solves {@code products w = 1} in the rows {@code indices}. The other elements of {@code w} are 0. */
    private static DMatrixRMaj solveActive(DMatrixRMaj products, int[] indices) {
        DMatrixRMaj ones = new DMatrixRMaj(indices.length, 1);
        ones.fill(1);
        DMatrixRMaj solution = ones.createLike();
        CommonOps_DDRM.solveSPD(
                CommonOps_DDRM.extract(products, indices, indices.length, indices, indices.length, null),
                ones,
                solution);
        DMatrixRMaj weights = new DMatrixRMaj(products.numRows, 1);
        for (int row = 0; row < indices.length; row++) {
            weights.set(indices[row], solution.get(row));
        }
        return weights;
    }
}
