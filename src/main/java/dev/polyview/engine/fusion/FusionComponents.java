package dev.polyview.engine.fusion;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.Cholesky;
import dev.polyview.engine.math.Eigenpairs;
import dev.polyview.engine.math.MatrixProducts;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The leading solutions of {@code C w = lambda B w}, where C is the covariance of the concatenated views. For PCA, B
 * is the identity. For multi-view CCA, B is the block diagonal of C plus a ridge; with two views, lambda is 1 plus the
 * canonical correlation.
 *
 * @param eigenvalues shape [1, components], descending
 * @param directions for each view, shape [features, components]
 */
record FusionComponents(FMatrixRMaj eigenvalues, List<FMatrixRMaj> directions) {
    /** Eigenvalues below this fraction of the largest are indistinguishable from zero in single precision. */
    private static final float PCA_CUTOFF = 1e-6f;

    /** The cutoff for CCA is higher, because whitening amplifies rounding errors. */
    private static final float CCA_CUTOFF = 1e-3f;

    /** Correlations below this are rounding errors. */
    private static final float MIN_CORRELATION = 1e-4f;

    /** Scales each component by its variance to the power -1/4, then all to unit mean variance. */
    static FusionComponents solvePca(Covariance covariance, int componentCount, TaskContext context) {
        List<FMatrixRMaj> identities =
                context.map(covariance.viewCount(), view -> CommonOps_FDRM.identity(covariance.getFeatureCount(view)));
        Eigenpairs eigenpairs = Eigenpairs.computeLeading(
                whitenCovariance(covariance, identities, context), componentCount, PCA_CUTOFF);
        double meanStandardDeviation = IntStream.range(0, eigenpairs.count())
                .mapToDouble(k -> Math.sqrt(eigenpairs.values().get(k)))
                .average()
                .orElse(1);
        return fromEigenpairs(
                eigenpairs,
                eigenpairs.count(),
                identities,
                k -> meanStandardDeviation * Math.sqrt(eigenpairs.values().get(k)),
                context);
    }

    /** Scales components so that their sum over the views has unit variance. */
    static FusionComponents solveCca(Covariance covariance, int componentCount, double ridge, TaskContext context) {
        List<FMatrixRMaj> whiteners = context.map(
                covariance.viewCount(), view -> computeRidgeWhitener(covariance.extractBlock(view, view), ridge));
        Eigenpairs eigenpairs =
                Eigenpairs.computeLeading(whitenCovariance(covariance, whiteners, context), componentCount, CCA_CUTOFF);
        return fromEigenpairs(eigenpairs, eigenpairs.count(), whiteners, eigenpairs.values()::get, context);
    }

    /**
     * Kernel CCA with the blocks {@code K_i K_j}, and {@code (K_i + N kappa / 2)^2} on both sides' diagonals (Bach and
     * Jordan, 2003). Along a direction of a view's kernel features with variance v, that whitens by {@code sqrt(v) / (v +
     * kappa / 2)}, and the whitened problem has ones on its diagonal. Only correlated components are kept, at unit variance.
     */
    static FusionComponents solveBachJordanKcca(
            Covariance covariance, int componentCount, double kappa, TaskContext context) {
        List<FMatrixRMaj> whiteners = context.map(
                covariance.viewCount(), view -> computeBachJordanWhitener(covariance.extractBlock(view, view), kappa));
        FMatrixRMaj whitened = whitenCovariance(covariance, whiteners, context);
        float[] withinViewVariances = new float[whitened.numRows];
        for (int i = 0; i < whitened.numRows; i++) {
            withinViewVariances[i] = whitened.get(i, i);
            whitened.set(i, i, 1);
        }
        Eigenpairs eigenpairs = Eigenpairs.computeLeading(whitened, componentCount, 0);
        int correlatedCount = (int) IntStream.range(0, eigenpairs.count())
                .filter(k -> eigenpairs.values().get(k) > 1 + MIN_CORRELATION)
                .count();
        IntToDoubleFunction variance = k -> eigenpairs.values().get(k)
                - 1
                + IntStream.range(0, withinViewVariances.length)
                        .mapToDouble(i -> withinViewVariances[i]
                                * eigenpairs.vectors().get(i, k)
                                * eigenpairs.vectors().get(i, k))
                        .sum();
        return fromEigenpairs(eigenpairs, correlatedCount, whiteners, variance, context);
    }

    private static FMatrixRMaj computeRidgeWhitener(FMatrixRMaj block, double ridge) {
        long varyingCount = IntStream.range(0, block.numRows)
                .filter(i -> block.get(i, i) > 0)
                .count();
        return Cholesky.computeWhiteningMatrix(
                block, varyingCount == 0 ? 1 : (float) (ridge * CommonOps_FDRM.trace(block) / varyingCount));
    }

    private static FMatrixRMaj computeBachJordanWhitener(FMatrixRMaj block, double kappa) {
        Eigenpairs eigenpairs = Eigenpairs.computeLeading(block, block.numRows, PCA_CUTOFF);
        FMatrixRMaj whitener = new FMatrixRMaj(block.numRows, block.numRows);
        for (int k = 0; k < eigenpairs.count(); k++) {
            float factor = (float) (Math.sqrt(eigenpairs.values().get(k))
                    / (eigenpairs.values().get(k) + kappa / 2));
            for (int row = 0; row < block.numRows; row++) {
                whitener.set(row, k, factor * eigenpairs.vectors().get(row, k));
            }
        }
        return whitener;
    }

    /** With {@code W' B W = I} for each view, the problem is an ordinary one in {@code W' C W}. */
    private static FMatrixRMaj whitenCovariance(
            Covariance covariance, List<FMatrixRMaj> whiteners, TaskContext context) {
        int viewCount = covariance.viewCount();
        int[] viewOffsets = computeViewOffsets(whiteners);
        FMatrixRMaj whitened = new FMatrixRMaj(viewOffsets[viewCount], viewOffsets[viewCount]);
        context.forEach(viewCount, first -> {
            for (int second = first; second < viewCount; second++) {
                FMatrixRMaj block = MatrixProducts.multiply(
                        MatrixProducts.multiplyTransposeA(whiteners.get(first), covariance.extractBlock(first, second)),
                        whiteners.get(second));
                CommonOps_FDRM.insert(block, whitened, viewOffsets[first], viewOffsets[second]);
            }
        });
        return whitened;
    }

    /**
     * Returns the first {@code componentCount} solutions of the whitened problem, each divided by the square root of
     * its variance.
     */
    private static FusionComponents fromEigenpairs(
            Eigenpairs eigenpairs,
            int componentCount,
            List<FMatrixRMaj> whiteners,
            IntToDoubleFunction variance,
            TaskContext context) {
        if (componentCount == 0) {
            throw new BadInputException(
                    "fusion found no component; the views are uncorrelated, or the kernel's bandwidth is far too small or too large");
        }
        int[] viewOffsets = computeViewOffsets(whiteners);
        FusionComponents components = new FusionComponents(
                CommonOps_FDRM.extract(eigenpairs.values(), 0, 1, 0, componentCount),
                context.map(
                        whiteners.size(),
                        view -> MatrixProducts.multiply(
                                whiteners.get(view),
                                CommonOps_FDRM.extract(
                                        eigenpairs.vectors(),
                                        viewOffsets[view],
                                        viewOffsets[view + 1],
                                        0,
                                        componentCount))));
        for (int k = 0; k < componentCount; k++) {
            components.scaleComponent(k, (float) (1 / Math.sqrt(variance.applyAsDouble(k))));
        }
        return components;
    }

    private static int[] computeViewOffsets(List<FMatrixRMaj> whiteners) {
        return Covariance.computeOffsets(whiteners.stream().mapToInt(whitener -> whitener.numCols));
    }

    /** Also makes the component's largest weight positive, so that its sign does not depend on the solver. */
    private void scaleComponent(int k, float factor) {
        float largest = 0;
        for (FMatrixRMaj viewDirections : directions) {
            for (int row = 0; row < viewDirections.numRows; row++) {
                largest = Math.abs(viewDirections.unsafe_get(row, k)) > Math.abs(largest)
                        ? viewDirections.unsafe_get(row, k)
                        : largest;
            }
        }
        for (FMatrixRMaj viewDirections : directions) {
            CommonOps_FDRM.scaleCol(Math.copySign(factor, largest), viewDirections, k);
        }
    }
}
