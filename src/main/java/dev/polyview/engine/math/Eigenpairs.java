package dev.polyview.engine.math;

import static org.bytedeco.openblas.global.openblas.LAPACKE_ssyevr;
import static org.bytedeco.openblas.global.openblas.LAPACK_COL_MAJOR;

import java.util.Optional;
import org.ejml.data.FMatrixRMaj;

/**
 * The largest eigenvalues of a symmetric matrix, in descending order, and their eigenvectors.
 *
 * @param values a row vector of eigenvalues
 * @param vectors one eigenvector in each column
 */
public record Eigenpairs(FMatrixRMaj values, FMatrixRMaj vectors) {
    static {
        OpenBlas.load();
    }

    /**
     * Returns at most {@code maxCount} eigenpairs, omitting those whose eigenvalue is not positive or is at most
     * {@code relativeCutoff} times the largest. Reads the upper triangle of {@code symmetric}, and may overwrite both
     * triangles.
     */
    public static Eigenpairs computeLeading(FMatrixRMaj symmetric, int maxCount, float relativeCutoff) {
        return BlockLanczos.computeLeading(symmetric, maxCount, relativeCutoff)
                .orElseGet(() -> computeWithLapack(symmetric, maxCount, relativeCutoff));
    }

    static Eigenpairs computeWithLapack(FMatrixRMaj symmetric, int maxCount, float relativeCutoff) {
        int size = symmetric.numRows;
        int requestedCount = Math.min(maxCount, size);
        // Bisection can return the wrong number of eigenvalues if the index range splits a cluster of equal ones.
        // LAPACK's documentation recommends computing all eigenvalues in that case.
        AscendingPairs ascending = AscendingPairs.compute(symmetric.copy(), requestedCount)
                .or(() -> AscendingPairs.compute(symmetric, size))
                .orElseThrow(() ->
                        new ArithmeticException("LAPACK ssyevr failed on a %d x %d matrix".formatted(size, size)));
        int lastIndex = ascending.count - 1;
        int retainedCount = 0;
        while (retainedCount < requestedCount
                && ascending.values[lastIndex - retainedCount]
                        > Math.max(0, relativeCutoff * ascending.values[lastIndex])) {
            retainedCount++;
        }
        Eigenpairs pairs = new Eigenpairs(new FMatrixRMaj(1, retainedCount), new FMatrixRMaj(size, retainedCount));
        for (int k = 0; k < retainedCount; k++) {
            pairs.values.data[k] = ascending.values[lastIndex - k];
            for (int row = 0; row < size; row++) {
                pairs.vectors.data[row * retainedCount + k] = ascending.vectors[(lastIndex - k) * size + row];
            }
        }
        return pairs;
    }

    /** The output of {@code ssyevr}: the largest eigenvalues in ascending order, and column-major eigenvectors. */
    private static final class AscendingPairs {
        final int count;
        final float[] values;
        final float[] vectors;

        private AscendingPairs(int count, int size) {
            this.count = count;
            values = new float[size];
            vectors = new float[count * size];
        }

        /** Overwrites {@code symmetric}. Returns empty if LAPACK fails or does not find {@code count} eigenpairs. */
        static Optional<AscendingPairs> compute(FMatrixRMaj symmetric, int count) {
            int size = symmetric.numRows;
            AscendingPairs ascending = new AscendingPairs(count, size);
            int[] foundCount = {0};
            // The row-major upper triangle is the column-major lower triangle, so LAPACKE need not transpose it.
            int status = LAPACKE_ssyevr(
                    LAPACK_COL_MAJOR,
                    (byte) 'V',
                    (byte) 'I',
                    (byte) 'L',
                    size,
                    symmetric.data,
                    size,
                    0,
                    0,
                    size - count + 1,
                    size,
                    0,
                    foundCount,
                    ascending.values,
                    ascending.vectors,
                    size,
                    new int[2 * size]);
            return status == 0 && foundCount[0] == count ? Optional.of(ascending) : Optional.empty();
        }
    }

    public int count() {
        return values.numCols;
    }
}
