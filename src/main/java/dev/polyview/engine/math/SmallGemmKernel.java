package dev.polyview.engine.math;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/**
 * A SIMD general matrix multiplication (GEMM), {@code C += A B}, for operands with fixed strides that are too small or
 * too strided to benefit from a call to OpenBLAS. Strides are in array elements.
 *
 * <p>A tile of C, four rows by three vectors, stays in registers even with the 16 registers of AVX2. The terms of each
 * element are summed in index order, so the result does not depend on the tiling.
 *
 * @param aRowStride the distance between consecutive rows of A
 * @param aColumnStride the distance between consecutive columns of A; swapping the two strides transposes A
 * @param bRowStride the distance between consecutive rows of B
 * @param cRowStride the distance between consecutive rows of C
 * @param width the column count of B and C, padded by {@link #computePaddedWidth}
 */
public record SmallGemmKernel(int aRowStride, int aColumnStride, int bRowStride, int cRowStride, int width) {
    /** The number of rows of C that are computed together. */
    public static final int TILE_ROWS = 4;

    /** The number of rows of B in one pass, chosen so that they stay in the L1 cache. */
    private static final int TERMS_PER_PASS = 96;

    /** Returns the smallest width of at least {@code columnCount} that tiles of two and three vectors cover exactly. */
    public static int computePaddedWidth(int columnCount) {
        return Math.max(2 * LANES, ElementwiseKernel.roundUpToLanes(columnCount));
    }

    /**
     * Adds {@code A B} to C, where A has {@code rowCount} rows and {@code termCount} columns. Each offset is the index
     * of the first element of its matrix.
     */
    public void addProduct(
            float[] a, int aOffset, float[] b, int bOffset, float[] c, int cOffset, int rowCount, int termCount) {
        for (int term = 0; term < termCount; term += TERMS_PER_PASS) {
            int passTermCount = Math.min(TERMS_PER_PASS, termCount - term);
            for (int column = 0; column < width; ) {
                int remainingColumnCount = width - column;
                boolean useTwoVectors = remainingColumnCount == 2 * LANES || remainingColumnCount == 4 * LANES;
                int bTileOffset = bOffset + term * bRowStride + column;
                for (int row = 0; row < rowCount; row += TILE_ROWS) {
                    int aTileOffset = aOffset + row * aRowStride + term * aColumnStride;
                    int cTileOffset = cOffset + row * cRowStride + column;
                    if (useTwoVectors) {
                        addTwoVectorTile(
                                a, aTileOffset, b, bTileOffset, c, cTileOffset, rowCount - row - 1, passTermCount);
                    } else {
                        addThreeVectorTile(
                                a, aTileOffset, b, bTileOffset, c, cTileOffset, rowCount - row - 1, passTermCount);
                    }
                }
                column += (useTwoVectors ? 2 : 3) * LANES;
            }
        }
    }

    /**
     * Updates the tile of C that starts at index {@code c0}. The accumulator {@code sRV} holds vector V of row R. Rows
     * after {@code lastRowIndex} alias that row, so they store the same sums again.
     */
    private void addThreeVectorTile(
            float[] a, int aOffset, float[] b, int bOffset, float[] c, int c0, int lastRowIndex, int termCount) {
        int iStride = aColumnStride, jStride = bRowStride;
        int a1 = Math.min(1, lastRowIndex) * aRowStride,
                a2 = Math.min(2, lastRowIndex) * aRowStride,
                a3 = Math.min(3, lastRowIndex) * aRowStride;
        int c1 = c0 + Math.min(1, lastRowIndex) * cRowStride,
                c2 = c0 + Math.min(2, lastRowIndex) * cRowStride,
                c3 = c0 + Math.min(3, lastRowIndex) * cRowStride;
        FloatVector s00 = fromArray(FLOATS, c, c0),
                s01 = fromArray(FLOATS, c, c0 + LANES),
                s02 = fromArray(FLOATS, c, c0 + 2 * LANES);
        FloatVector s10 = fromArray(FLOATS, c, c1),
                s11 = fromArray(FLOATS, c, c1 + LANES),
                s12 = fromArray(FLOATS, c, c1 + 2 * LANES);
        FloatVector s20 = fromArray(FLOATS, c, c2),
                s21 = fromArray(FLOATS, c, c2 + LANES),
                s22 = fromArray(FLOATS, c, c2 + 2 * LANES);
        FloatVector s30 = fromArray(FLOATS, c, c3),
                s31 = fromArray(FLOATS, c, c3 + LANES),
                s32 = fromArray(FLOATS, c, c3 + 2 * LANES);
        for (int term = 0, i = aOffset, j = bOffset; term < termCount; term++, i += iStride, j += jStride) {
            FloatVector b0 = fromArray(FLOATS, b, j),
                    b1 = fromArray(FLOATS, b, j + LANES),
                    b2 = fromArray(FLOATS, b, j + 2 * LANES);
            FloatVector x = FloatVector.broadcast(FLOATS, a[i]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            x = FloatVector.broadcast(FLOATS, a[i + a1]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            s12 = x.fma(b2, s12);
            x = FloatVector.broadcast(FLOATS, a[i + a2]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            s22 = x.fma(b2, s22);
            x = FloatVector.broadcast(FLOATS, a[i + a3]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
            s32 = x.fma(b2, s32);
        }
        s00.intoArray(c, c0);
        s01.intoArray(c, c0 + LANES);
        s02.intoArray(c, c0 + 2 * LANES);
        s10.intoArray(c, c1);
        s11.intoArray(c, c1 + LANES);
        s12.intoArray(c, c1 + 2 * LANES);
        s20.intoArray(c, c2);
        s21.intoArray(c, c2 + LANES);
        s22.intoArray(c, c2 + 2 * LANES);
        s30.intoArray(c, c3);
        s31.intoArray(c, c3 + LANES);
        s32.intoArray(c, c3 + 2 * LANES);
    }

    /**
     * The two-vector form of {@link #addThreeVectorTile}. The code is duplicated because the JIT keeps vectors in
     * registers only if they are local variables.
     */
    private void addTwoVectorTile(
            float[] a, int aOffset, float[] b, int bOffset, float[] c, int c0, int lastRowIndex, int termCount) {
        int iStride = aColumnStride, jStride = bRowStride;
        int a1 = Math.min(1, lastRowIndex) * aRowStride,
                a2 = Math.min(2, lastRowIndex) * aRowStride,
                a3 = Math.min(3, lastRowIndex) * aRowStride;
        int c1 = c0 + Math.min(1, lastRowIndex) * cRowStride,
                c2 = c0 + Math.min(2, lastRowIndex) * cRowStride,
                c3 = c0 + Math.min(3, lastRowIndex) * cRowStride;
        FloatVector s00 = fromArray(FLOATS, c, c0),
                s01 = fromArray(FLOATS, c, c0 + LANES),
                s10 = fromArray(FLOATS, c, c1),
                s11 = fromArray(FLOATS, c, c1 + LANES);
        FloatVector s20 = fromArray(FLOATS, c, c2),
                s21 = fromArray(FLOATS, c, c2 + LANES),
                s30 = fromArray(FLOATS, c, c3),
                s31 = fromArray(FLOATS, c, c3 + LANES);
        for (int term = 0, i = aOffset, j = bOffset; term < termCount; term++, i += iStride, j += jStride) {
            FloatVector b0 = fromArray(FLOATS, b, j), b1 = fromArray(FLOATS, b, j + LANES);
            FloatVector x0 = FloatVector.broadcast(FLOATS, a[i]), x1 = FloatVector.broadcast(FLOATS, a[i + a1]);
            FloatVector x2 = FloatVector.broadcast(FLOATS, a[i + a2]), x3 = FloatVector.broadcast(FLOATS, a[i + a3]);
            s00 = x0.fma(b0, s00);
            s01 = x0.fma(b1, s01);
            s10 = x1.fma(b0, s10);
            s11 = x1.fma(b1, s11);
            s20 = x2.fma(b0, s20);
            s21 = x2.fma(b1, s21);
            s30 = x3.fma(b0, s30);
            s31 = x3.fma(b1, s31);
        }
        s00.intoArray(c, c0);
        s01.intoArray(c, c0 + LANES);
        s10.intoArray(c, c1);
        s11.intoArray(c, c1 + LANES);
        s20.intoArray(c, c2);
        s21.intoArray(c, c2 + LANES);
        s30.intoArray(c, c3);
        s31.intoArray(c, c3 + LANES);
    }
}
