package dev.polyview.engine.math;

import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.RandomMatrices_FDRM;

/**
 * The block Lanczos method (Golub and Underwood, 1977) with full reorthogonalisation, for a few leading eigenpairs of a
 * large symmetric matrix. Nearly all of its operations are in matrix-matrix products, whereas half of those in LAPACK's
 * tridiagonalisation are limited by memory bandwidth. Fitting CCA on five cameras (1,920 features) takes 1.9 s with it,
 * and 2.2 s with LAPACK alone.
 */
final class BlockLanczos {
    private static final int BLOCK_SIZE = 32;

    /**
     * An eigenpair has converged when its residual norm is at most this fraction of its eigenvalue. The error of the
     * eigenvalue is proportional to the square of the residual norm.
     */
    private static final double RESIDUAL_TOLERANCE = 1e-2;

    /**
     * The iteration breaks down if the component of {@code block * matrix} outside the basis has at most this fraction
     * of that product's norm, because rounding errors would dominate the next block.
     */
    private static final double BREAKDOWN_TOLERANCE = 1e-2;

    /** The ridge for orthonormalising a block, as a fraction of the trace of its Gram matrix. */
    private static final float RELATIVE_RIDGE = 1e-9f;

    private static final int BASIS_VECTORS_PER_PAIR = 4;

    private final FMatrixRMaj matrix;
    private final int size;

    /** The orthonormal basis of the Krylov subspace, with one vector in each row. */
    private final FMatrixRMaj basis;

    /** The upper triangle of {@code basis * matrix * basis'}. */
    private final FMatrixRMaj projectedMatrix;

    /** The component of {@code lastBlock * matrix} that is orthogonal to the basis; initially a random block. */
    private FMatrixRMaj residualBlock;

    private BlockLanczos(FMatrixRMaj matrix) {
        this.matrix = matrix;
        size = matrix.numRows;
        basis = new FMatrixRMaj(size / 2, size);
        projectedMatrix = new FMatrixRMaj(basis.numRows, basis.numRows);
        basis.reshape(0, size);
        residualBlock = RandomMatrices_FDRM.rectangleGaussian(BLOCK_SIZE, size, 0, 1, new Random(0));
    }

    /**
     * Implements {@link Eigenpairs#computeLeading}. May overwrite the lower triangle of {@code symmetric} with the
     * transpose of the upper triangle.
     *
     * @return empty if the iteration breaks down, or if the basis would need more than half as many vectors as the
     *     matrix has rows, in which case LAPACK is faster
     */
    static Optional<Eigenpairs> computeLeading(FMatrixRMaj symmetric, int maxCount, float relativeCutoff) {
        int targetBasisSize = BASIS_VECTORS_PER_PAIR * Math.max(maxCount, 3 * BLOCK_SIZE);
        if (targetBasisSize + BLOCK_SIZE > symmetric.numRows / 2) {
            return Optional.empty();
        }
        CommonOps_FDRM.symmUpperToFull(symmetric);
        BlockLanczos solver = new BlockLanczos(symmetric);
        for (; solver.extendBasis(targetBasisSize); targetBasisSize += targetBasisSize / 4) {
            int basisSize = solver.basis.numRows;
            Eigenpairs ritzPairs = Eigenpairs.computeWithLapack(
                    CommonOps_FDRM.extract(solver.projectedMatrix, 0, basisSize, 0, basisSize),
                    maxCount,
                    relativeCutoff);
            if (solver.hasConverged(ritzPairs)) {
                return Optional.of(new Eigenpairs(
                        ritzPairs.values(), MatrixProducts.multiplyTransposeA(solver.basis, ritzPairs.vectors())));
            }
        }
        return Optional.empty();
    }

    /** Adds blocks until the basis has {@code targetBasisSize} vectors. Returns false on breakdown or if it is full. */
    private boolean extendBasis(int targetBasisSize) {
        while (basis.numRows < targetBasisSize) {
            int basisSize = basis.numRows;
            if (basisSize + BLOCK_SIZE > projectedMatrix.numRows) {
                return false;
            }
            // A single orthogonalisation leaves rounding errors that grow from block to block, so it is repeated.
            FMatrixRMaj block = orthonormalize(residualBlock);
            projectOutBasis(block);
            block = orthonormalize(block);
            basis.reshape(basisSize + BLOCK_SIZE, size, true);
            CommonOps_FDRM.insert(block, basis, basisSize, 0);
            residualBlock = MatrixProducts.multiply(block, matrix);
            float productSquaredNorm = computeSquaredNorm(residualBlock);
            CommonOps_FDRM.insert(
                    CommonOps_FDRM.transpose(projectOutBasis(residualBlock), null), projectedMatrix, 0, basisSize);
            boolean fullRank = computeSquaredNorm(block) > BLOCK_SIZE - BREAKDOWN_TOLERANCE;
            if (!(fullRank
                    && computeSquaredNorm(residualBlock)
                            > BREAKDOWN_TOLERANCE * BREAKDOWN_TOLERANCE * productSquaredNorm)) {
                return false;
            }
        }
        return true;
    }

    /** Subtracts from each row its projection on the basis, and returns the coefficients of the projections. */
    private FMatrixRMaj projectOutBasis(FMatrixRMaj rows) {
        FMatrixRMaj coefficients = MatrixProducts.multiplyTransposeB(rows, basis);
        MatrixProducts.addProduct(CommonOps_FDRM.changeSign(coefficients, null), basis, rows);
        return coefficients;
    }

    /** Returns orthonormal rows that span the same subspace, by Cholesky QR. */
    private static FMatrixRMaj orthonormalize(FMatrixRMaj rows) {
        FMatrixRMaj gram = MatrixProducts.computeGram(rows);
        return MatrixProducts.multiplyTransposeA(
                Cholesky.computeWhiteningMatrix(
                        gram, Math.max(Float.MIN_NORMAL, RELATIVE_RIDGE * CommonOps_FDRM.trace(gram))),
                rows);
    }

    private boolean hasConverged(Eigenpairs ritzPairs) {
        FMatrixRMaj residuals = MatrixProducts.multiplyTransposeA(
                CommonOps_FDRM.extract(
                        ritzPairs.vectors(), basis.numRows - BLOCK_SIZE, basis.numRows, 0, ritzPairs.count()),
                residualBlock);
        return IntStream.range(0, ritzPairs.count())
                .allMatch(k -> Math.sqrt(ElementwiseKernel.sumSquares(residuals.data, k * size, size))
                        <= RESIDUAL_TOLERANCE * ritzPairs.values().get(k));
    }

    private static float computeSquaredNorm(FMatrixRMaj rows) {
        return ElementwiseKernel.sumSquares(rows.data, 0, rows.getNumElements());
    }
}
