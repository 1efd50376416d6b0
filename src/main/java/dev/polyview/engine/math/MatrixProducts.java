package dev.polyview.engine.math;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasNonUnit;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRight;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasUpper;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.ejml.data.FMatrixRMaj;

/**
 * Products of large single-precision matrices, by OpenBLAS's {@code sgemm}, {@code ssyrk} and {@code strmm} directly on
 * the arrays of EJML matrices. In formulas, {@code a'} is the transpose of {@code a}.
 */
public final class MatrixProducts {
    /** Limits a native call to a few milliseconds, because garbage collection is blocked until it returns. */
    private static final long MAX_MULTIPLICATIONS_PER_CALL = 1L << 29;

    private static final MethodHandle SGEMM = OpenBlas.linkCriticalFunction(
            "cblas_sgemm",
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_FLOAT,
            ADDRESS,
            JAVA_INT,
            ADDRESS,
            JAVA_INT,
            JAVA_FLOAT,
            ADDRESS,
            JAVA_INT);
    private static final MethodHandle SSYRK = OpenBlas.linkCriticalFunction(
            "cblas_ssyrk",
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_FLOAT,
            ADDRESS,
            JAVA_INT,
            JAVA_FLOAT,
            ADDRESS,
            JAVA_INT);

    private static final MethodHandle STRMM = OpenBlas.linkCriticalFunction(
            "cblas_strmm",
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_FLOAT,
            ADDRESS,
            JAVA_INT,
            ADDRESS,
            JAVA_INT);

    private MatrixProducts() {}

    /** Returns {@code a b}. */
    public static FMatrixRMaj multiply(FMatrixRMaj a, FMatrixRMaj b) {
        FMatrixRMaj product = new FMatrixRMaj(a.numRows, b.numCols);
        addProduct(a, b, product);
        return product;
    }

    /** Returns {@code a' b}. */
    public static FMatrixRMaj multiplyTransposeA(FMatrixRMaj a, FMatrixRMaj b) {
        FMatrixRMaj product = new FMatrixRMaj(a.numCols, b.numCols);
        callSgemm(a, true, b, false, 1, product);
        return product;
    }

    /** Returns {@code a b'}. */
    public static FMatrixRMaj multiplyTransposeB(FMatrixRMaj a, FMatrixRMaj b) {
        FMatrixRMaj product = new FMatrixRMaj(a.numRows, b.numRows);
        addProductTransposeB(a, b, product);
        return product;
    }

    /** Adds {@code a b'} to {@code sum}. */
    public static void addProductTransposeB(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj sum) {
        callSgemm(a, false, b, true, 1, sum);
    }

    /** Adds {@code a b} to {@code sum}. */
    public static void addProduct(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj sum) {
        callSgemm(a, false, b, false, 1, sum);
    }

    /** Reshapes {@code product} and sets it to {@code a b}, reusing its array if that is large enough. */
    public static void setProduct(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj product) {
        product.reshape(a.numRows, b.numCols);
        callSgemm(a, false, b, false, 0, product);
    }

    /** Computes {@code sum = op(a) op(b) + beta sum}, where {@code op} optionally transposes its argument. */
    private static void callSgemm(
            FMatrixRMaj a, boolean transposeA, FMatrixRMaj b, boolean transposeB, float beta, FMatrixRMaj sum) {
        int termCount = transposeA ? a.numRows : a.numCols;
        requireShape(b, transposeB ? sum.numCols : termCount, transposeB ? termCount : sum.numCols);
        requireShape(sum, transposeA ? a.numCols : a.numRows, sum.numCols);
        int rowsPerCall = computeRowsPerCall(b.getNumElements());
        for (int row = 0; row < sum.numRows && b.getNumElements() > 0; row += rowsPerCall) {
            try {
                SGEMM.invokeExact(
                        CblasRowMajor,
                        toTransposeFlag(transposeA),
                        toTransposeFlag(transposeB),
                        Math.min(rowsPerCall, sum.numRows - row),
                        sum.numCols,
                        termCount,
                        1f,
                        sliceData(a, transposeA ? row : row * termCount),
                        a.numCols,
                        sliceData(b, 0),
                        b.numCols,
                        beta,
                        sliceData(sum, row * sum.numCols),
                        sum.numCols);
            } catch (Throwable exception) {
                throw new LinkageError("native call to cblas_sgemm failed", exception);
            }
        }
    }

    /**
     * Overwrites {@code a} with {@code a upper}, and returns {@code a}. This takes half the operations of a general
     * product.
     */
    public static FMatrixRMaj multiplyByUpperTriangular(FMatrixRMaj a, FMatrixRMaj upper) {
        int size = a.numCols;
        requireShape(upper, size, size);
        int rowsPerCall = computeRowsPerCall(upper.getNumElements() / 2);
        for (int row = 0; row < a.numRows && size > 0; row += rowsPerCall) {
            try {
                STRMM.invokeExact(
                        CblasRowMajor,
                        CblasRight,
                        CblasUpper,
                        CblasNoTrans,
                        CblasNonUnit,
                        Math.min(rowsPerCall, a.numRows - row),
                        size,
                        1f,
                        sliceData(upper, 0),
                        size,
                        sliceData(a, row * size),
                        size);
            } catch (Throwable exception) {
                throw new LinkageError("native call to cblas_strmm failed", exception);
            }
        }
        return a;
    }

    /** Adds the upper triangle of {@code x' x} to that of {@code sum}. */
    public static void addScatter(FMatrixRMaj x, FMatrixRMaj sum) {
        callSsyrk(x, true, sum);
    }

    /** Returns the upper triangle of the scatter matrix {@code x' x}. The rest is zero. */
    public static FMatrixRMaj computeScatter(FMatrixRMaj x) {
        FMatrixRMaj upper = new FMatrixRMaj(x.numCols, x.numCols);
        callSsyrk(x, true, upper);
        return upper;
    }

    /** Returns the upper triangle of the Gram matrix {@code x x'}. The rest is zero. */
    public static FMatrixRMaj computeGram(FMatrixRMaj x) {
        FMatrixRMaj upper = new FMatrixRMaj(x.numRows, x.numRows);
        callSsyrk(x, false, upper);
        return upper;
    }

    /**
     * Adds {@code x' x} if {@code transpose} is true, and otherwise {@code x x'}, to the upper triangle of {@code sum}.
     */
    private static void callSsyrk(FMatrixRMaj x, boolean transpose, FMatrixRMaj sum) {
        int size = transpose ? x.numCols : x.numRows;
        int termCount = transpose ? x.numRows : x.numCols;
        requireShape(sum, size, size);
        int termsPerCall = computeRowsPerCall(sum.getNumElements() / 2);
        for (int term = 0; term < termCount && size > 0; term += termsPerCall) {
            try {
                SSYRK.invokeExact(
                        CblasRowMajor,
                        CblasUpper,
                        toTransposeFlag(transpose),
                        size,
                        Math.min(termsPerCall, termCount - term),
                        1f,
                        sliceData(x, transpose ? term * size : term),
                        x.numCols,
                        1f,
                        sliceData(sum, 0),
                        size);
            } catch (Throwable exception) {
                throw new LinkageError("native call to cblas_ssyrk failed", exception);
            }
        }
    }

    private static int toTransposeFlag(boolean transpose) {
        return transpose ? CblasTrans : CblasNoTrans;
    }

    private static int computeRowsPerCall(int multiplicationsPerRow) {
        return Math.clamp(MAX_MULTIPLICATIONS_PER_CALL / (multiplicationsPerRow + 1), 64, 1 << 20);
    }

    private static MemorySegment sliceData(FMatrixRMaj matrix, int offset) {
        return MemorySegment.ofArray(matrix.data).asSlice((long) Float.BYTES * offset);
    }

    /** Prevents out-of-bounds access by native code, which does not check array bounds. */
    private static void requireShape(FMatrixRMaj matrix, int rowCount, int columnCount) {
        if (matrix.numRows != rowCount || matrix.numCols != columnCount) {
            throw new IllegalArgumentException("expected a %d x %d matrix, but its shape is %d x %d"
                    .formatted(rowCount, columnCount, matrix.numRows, matrix.numCols));
        }
    }
}
