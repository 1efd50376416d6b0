package dev.polyview.engine.math;

import static org.bytedeco.openblas.global.openblas.LAPACKE_spotrf;
import static org.bytedeco.openblas.global.openblas.LAPACKE_strtri;
import static org.bytedeco.openblas.global.openblas.LAPACK_COL_MAJOR;

import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;

/** Whitening by Cholesky factorisation, with LAPACK's {@code spotrf} and {@code strtri}. */
public final class Cholesky {
    static {
        OpenBlas.load();
    }

    private Cholesky() {}

    /**
     * Returns the upper triangular {@code W} with {@code W' (matrix + ridge I) W = I}. Reads only the upper triangle of
     * {@code matrix}. If rounding has left an eigenvalue below {@code -ridge}, the ridge is multiplied by 10 until the
     * factorisation succeeds.
     */
    public static FMatrixRMaj computeWhiteningMatrix(FMatrixRMaj matrix, float ridge) {
        int size = matrix.numRows;
        for (float currentRidge = ridge; currentRidge > 0 && Float.isFinite(currentRidge); currentRidge *= 10) {
            FMatrixRMaj factor = matrix.copy();
            for (int row = 0; row < size; row++) {
                Arrays.fill(factor.data, row * size, row * size + row, 0);
                factor.add(row, row, currentRidge);
            }
            if (LAPACKE_spotrf(LAPACK_COL_MAJOR, (byte) 'L', size, factor.data, size) == 0
                    && LAPACKE_strtri(LAPACK_COL_MAJOR, (byte) 'L', (byte) 'N', size, factor.data, size) == 0) {
                return factor;
            }
        }
        throw new ArithmeticException(
                "Cholesky factorisation of a %d x %d matrix failed for ridge %s and for every larger ridge tried"
                        .formatted(size, size, ridge));
    }
}
