package dev.polyview.engine.descriptor;

import static dev.polyview.engine.flow.PaddedImageLayout.HEIGHT;
import static dev.polyview.engine.flow.PaddedImageLayout.STRIDE;
import static dev.polyview.engine.flow.PaddedImageLayout.WIDTH;
import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.polyview.engine.flow.PaddedImageLayout;
import dev.polyview.engine.math.SmallGemmKernel;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * SIMD pooling of four image channels on a grid of 8x8-pixel cells. Each pixel contributes to the nearest cells with
 * bilinear weights. The weights are separable, so a vertical pass is followed by a horizontal pass. Input images use
 * {@link PaddedImageLayout}. Instances are not thread-safe.
 */
final class GridPoolingKernel {
    static final int CELL_SIZE = 8;
    static final int ROW_COUNT = HEIGHT / CELL_SIZE;
    static final int COLUMN_COUNT = WIDTH / CELL_SIZE;
    static final int CHANNEL_COUNT = 4;

    /** The number of output values. Their index is {@code (column * CHANNEL_COUNT + channel) * ROW_COUNT + row}. */
    static final int GRID_FEATURE_COUNT = COLUMN_COUNT * CHANNEL_COUNT * ROW_COUNT;

    private static final float DIAGONAL_SCALE = (float) Math.sqrt(0.5);
    private static final int BAND_COUNT = CHANNEL_COUNT * ROW_COUNT;
    private static final SmallGemmKernel HORIZONTAL_POOLING_GEMM =
            new SmallGemmKernel(WIDTH, 1, BAND_COUNT, BAND_COUNT, BAND_COUNT);
    private static final float[] COLUMN_WEIGHTS = new float[COLUMN_COUNT * WIDTH];

    static {
        for (int i = 0; i < COLUMN_WEIGHTS.length; i++) {
            COLUMN_WEIGHTS[i] = computeBilinearWeight(i % WIDTH, i / WIDTH);
        }
    }

    /** The result of the vertical pass: one band of {@code WIDTH} sums for each channel and grid row. */
    private final float[] bands = new float[BAND_COUNT * WIDTH];

    private final float[] transposedBands = new float[WIDTH * BAND_COUNT];

    /** Pools half-wave rectified flow, multiplied by {@code scale}. The channels are right, left, down and up. */
    void poolFlow(float[] flowX, float[] flowY, float[] pixelWeights, float scale, float[] target, int targetOffset) {
        for (int row = 0; row < ROW_COUNT; row++) {
            for (int x = 0; x < WIDTH; x += LANES) {
                FloatVector rightSum = FloatVector.zero(FLOATS),
                        leftSum = rightSum,
                        downSum = rightSum,
                        upSum = rightSum;
                for (int y = getStartY(row); y < getEndY(row); y++) {
                    // |f| + f is twice the positive part of f, and |f| - f twice the negative part.
                    FloatVector weight = fromArray(FLOATS, pixelWeights, y * WIDTH + x)
                            .mul(computeBilinearWeight(y, row) * scale / 2);
                    FloatVector vx = fromArray(FLOATS, flowX, PaddedImageLayout.toIndex(x, y));
                    FloatVector vy = fromArray(FLOATS, flowY, PaddedImageLayout.toIndex(x, y));
                    rightSum = vx.abs().add(vx).fma(weight, rightSum);
                    leftSum = vx.abs().sub(vx).fma(weight, leftSum);
                    downSum = vy.abs().add(vy).fma(weight, downSum);
                    upSum = vy.abs().sub(vy).fma(weight, upSum);
                }
                rightSum.intoArray(bands, getBandOffset(0, row) + x);
                leftSum.intoArray(bands, getBandOffset(1, row) + x);
                downSum.intoArray(bands, getBandOffset(2, row) + x);
                upSum.intoArray(bands, getBandOffset(3, row) + x);
            }
        }
        poolHorizontally(target, targetOffset);
    }

    /** Pools absolute directional derivatives. The channels are x, y, diagonal (x + y) and antidiagonal (x - y). */
    void poolEdges(float[] image, float[] pixelWeights, float[] target, int targetOffset) {
        for (int row = 0; row < ROW_COUNT; row++) {
            for (int x = 0; x < WIDTH; x += LANES) {
                FloatVector xSum = FloatVector.zero(FLOATS), ySum = xSum, diagonalSum = xSum, antidiagonalSum = xSum;
                for (int y = getStartY(row); y < getEndY(row); y++) {
                    int i = PaddedImageLayout.toIndex(x, y);
                    FloatVector weight =
                            fromArray(FLOATS, pixelWeights, y * WIDTH + x).mul(computeBilinearWeight(y, row) / 2);
                    FloatVector gx = fromArray(FLOATS, image, i + 1).sub(fromArray(FLOATS, image, i - 1));
                    FloatVector gy = fromArray(FLOATS, image, i + STRIDE).sub(fromArray(FLOATS, image, i - STRIDE));
                    xSum = gx.abs().fma(weight, xSum);
                    ySum = gy.abs().fma(weight, ySum);
                    diagonalSum = gx.add(gy).abs().fma(weight, diagonalSum);
                    antidiagonalSum = gx.sub(gy).abs().fma(weight, antidiagonalSum);
                }
                xSum.intoArray(bands, getBandOffset(0, row) + x);
                ySum.intoArray(bands, getBandOffset(1, row) + x);
                diagonalSum.mul(DIAGONAL_SCALE).intoArray(bands, getBandOffset(2, row) + x);
                antidiagonalSum.mul(DIAGONAL_SCALE).intoArray(bands, getBandOffset(3, row) + x);
            }
        }
        poolHorizontally(target, targetOffset);
    }

    /** Pools the bands along x, and takes square roots so that a few strong cells do not dominate the descriptor. */
    private void poolHorizontally(float[] target, int targetOffset) {
        for (int bandIndex = 0; bandIndex < BAND_COUNT; bandIndex++) {
            for (int x = 0; x < WIDTH; x++) {
                transposedBands[x * BAND_COUNT + bandIndex] = bands[bandIndex * WIDTH + x];
            }
        }
        Arrays.fill(target, targetOffset, targetOffset + GRID_FEATURE_COUNT, 0);
        HORIZONTAL_POOLING_GEMM.addProduct(
                COLUMN_WEIGHTS, 0, transposedBands, 0, target, targetOffset, COLUMN_COUNT, WIDTH);
        for (int i = targetOffset; i < targetOffset + GRID_FEATURE_COUNT; i += LANES) {
            fromArray(FLOATS, target, i).sqrt().intoArray(target, i);
        }
    }

    private static int getBandOffset(int channel, int row) {
        return (channel * ROW_COUNT + row) * WIDTH;
    }

    private static int getStartY(int row) {
        return Math.max(0, row * CELL_SIZE - CELL_SIZE / 2);
    }

    private static int getEndY(int row) {
        return Math.min(HEIGHT, row * CELL_SIZE + CELL_SIZE * 3 / 2);
    }

    /** Returns a triangular weight that is 1 at the cell's centre and 0 at a distance of {@code CELL_SIZE} pixels. */
    private static float computeBilinearWeight(int coordinate, int cellIndex) {
        return Math.max(0, 2 * CELL_SIZE - Math.abs(2 * (coordinate - cellIndex * CELL_SIZE) + 1 - CELL_SIZE))
                * (0.5f / CELL_SIZE);
    }
}
