package dev.polyview.engine.descriptor;

import dev.polyview.engine.flow.IterativeLucasKanadeKernel;
import dev.polyview.engine.io.video.FrameSize;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Computes the histograms of {@link RadialDescriptor}. A bounding box is scaled, preserving its aspect ratio, into a
 * 120x120 square, where it is centred horizontally and aligned at the bottom. The square has 2x2 tiles in row-major
 * order, each with 18 angular bins that run anticlockwise from the positive x axis.
 *
 * <p>Bilinear scaling and summation are both linear, so the square is never rendered. Instead, a sparse matrix in
 * compressed sparse row (CSR) format maps the pixels of the box to the bins. Instances are not thread-safe.
 */
final class RadialBins {
    static final int BIN_COUNT = 72;

    private static final int SQUARE_SIZE = 120;
    private static final int TILE_SIZE = SQUARE_SIZE / 2;
    private static final int BINS_PER_TILE = BIN_COUNT / 4;

    /** The row-major indices of the square's pixels in each bin. */
    private static final int[][] SQUARE_PIXELS_BY_BIN = groupSquarePixelsByBin();

    /** The CSR column indices. Each pixel of the square is interpolated from at most four pixels of the box. */
    private final int[] pixelIndices = new int[4 * SQUARE_SIZE * SQUARE_SIZE];

    private final float[] weights = new float[pixelIndices.length];
    private final int[] binOffsets = new int[BIN_COUNT + 1];

    /** The accumulated weight of each plane pixel in the bin that is being built. All zero between bins. */
    private final float[] weightAccumulator;

    private int entryCount;

    /** The box size for which the sparse matrix was built. */
    private FrameSize cachedBoxSize = new FrameSize(0, 0);

    RadialBins(FrameSize frameSize) {
        weightAccumulator = new float[IterativeLucasKanadeKernel.computePlaneLength(frameSize)];
    }

    /**
     * Writes the {@link #BIN_COUNT} bin sums of {@code silhouette}, then of {@code flowX}, then of {@code flowY} to
     * {@code target}. The input planes are indexed by {@link IterativeLucasKanadeKernel#toIndex}.
     */
    void computeHistograms(
            FrameSize boxSize, float[] silhouette, float[] flowX, float[] flowY, float[] target, int targetOffset) {
        if (!boxSize.equals(cachedBoxSize)) {
            buildWeightMatrix(boxSize);
        }
        for (int binIndex = 0; binIndex < BIN_COUNT; binIndex++) {
            float silhouetteSum = 0;
            float flowXSum = 0;
            float flowYSum = 0;
            for (int i = binOffsets[binIndex]; i < binOffsets[binIndex + 1]; i++) {
                silhouetteSum += weights[i] * silhouette[pixelIndices[i]];
                flowXSum += weights[i] * flowX[pixelIndices[i]];
                flowYSum += weights[i] * flowY[pixelIndices[i]];
            }
            target[targetOffset + binIndex] = silhouetteSum;
            target[targetOffset + BIN_COUNT + binIndex] = flowXSum;
            target[targetOffset + 2 * BIN_COUNT + binIndex] = flowYSum;
        }
    }

    private void buildWeightMatrix(FrameSize boxSize) {
        cachedBoxSize = boxSize;
        entryCount = 0;
        FrameSize scaledSize = boxSize.scaleToLongerSide(SQUARE_SIZE);
        float[] sourceX =
                computeSourceCoordinates(boxSize.width(), scaledSize.width(), (SQUARE_SIZE - scaledSize.width()) / 2);
        float[] sourceY =
                computeSourceCoordinates(boxSize.height(), scaledSize.height(), SQUARE_SIZE - scaledSize.height());
        for (int binIndex = 0; binIndex < BIN_COUNT; binIndex++) {
            for (int squareIndex : SQUARE_PIXELS_BY_BIN[binIndex]) {
                float x = sourceX[squareIndex % SQUARE_SIZE];
                float y = sourceY[squareIndex / SQUARE_SIZE];
                if (x >= 0 && y >= 0) {
                    addBilinearWeights(x, y);
                }
            }
            for (int i = binOffsets[binIndex]; i < entryCount; i++) {
                weights[i] = weightAccumulator[pixelIndices[i]];
                weightAccumulator[pixelIndices[i]] = 0;
            }
            binOffsets[binIndex + 1] = entryCount;
        }
    }

    /** Maps each pixel centre along one axis of the square to a box coordinate, or to -1 outside the scaled box. */
    private static float[] computeSourceCoordinates(int boxLength, int scaledLength, int squareOffset) {
        float[] coordinates = new float[SQUARE_SIZE];
        Arrays.fill(coordinates, -1);
        for (int i = 0; i < scaledLength; i++) {
            coordinates[squareOffset + i] = Math.clamp((i + 0.5f) * boxLength / scaledLength - 0.5f, 0, boxLength - 1);
        }
        return coordinates;
    }

    private void addBilinearWeights(float x, float y) {
        int left = (int) x;
        int top = (int) y;
        float fractionX = x - left;
        float fractionY = y - top;
        addWeight(left, top, (1 - fractionX) * (1 - fractionY));
        addWeight(left + 1, top, fractionX * (1 - fractionY));
        addWeight(left, top + 1, (1 - fractionX) * fractionY);
        addWeight(left + 1, top + 1, fractionX * fractionY);
    }

    private void addWeight(int x, int y, float weight) {
        int pixelIndex = IterativeLucasKanadeKernel.toIndex(cachedBoxSize, x, y);
        if (weight > 0 && weightAccumulator[pixelIndex] == 0) {
            pixelIndices[entryCount++] = pixelIndex;
        }
        weightAccumulator[pixelIndex] += weight;
    }

    private static int[][] groupSquarePixelsByBin() {
        int[] binIndices = IntStream.range(0, SQUARE_SIZE * SQUARE_SIZE)
                .map(squareIndex -> computeBinIndex(squareIndex % SQUARE_SIZE, squareIndex / SQUARE_SIZE))
                .toArray();
        return IntStream.range(0, BIN_COUNT)
                .mapToObj(binIndex -> IntStream.range(0, binIndices.length)
                        .filter(squareIndex -> binIndices[squareIndex] == binIndex)
                        .toArray())
                .toArray(int[][]::new);
    }

    private static int computeBinIndex(int x, int y) {
        double center = (TILE_SIZE - 1) / 2.0;
        double angleTurns = StrictMath.atan2(center - y % TILE_SIZE, x % TILE_SIZE - center) / (2 * Math.PI);
        int tileIndex = y / TILE_SIZE * 2 + x / TILE_SIZE;
        return tileIndex * BINS_PER_TILE + Math.floorMod((int) Math.floor(angleTurns * BINS_PER_TILE), BINS_PER_TILE);
    }
}
