package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.GridPoolingKernel.CHANNEL_COUNT;
import static dev.polyview.engine.descriptor.GridPoolingKernel.COLUMN_COUNT;
import static dev.polyview.engine.descriptor.GridPoolingKernel.GRID_FEATURE_COUNT;
import static dev.polyview.engine.descriptor.GridPoolingKernel.ROW_COUNT;
import static dev.polyview.engine.flow.PaddedImageLayout.HEIGHT;
import static dev.polyview.engine.flow.PaddedImageLayout.STRIDE;
import static dev.polyview.engine.flow.PaddedImageLayout.WIDTH;
import static dev.polyview.engine.flow.PaddedImageLayout.toIndex;

import dev.polyview.engine.flow.LucasKanadeKernel;
import dev.polyview.engine.flow.PaddedImageLayout;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The motion-grid video descriptor: half-wave rectified optical flow and edge orientations, each pooled on a grid of 8
 * rows and 6 columns over a crop. It requires no silhouette. The first half of its features is the flow and the second half
 * the edges, both in the order of {@link GridPoolingKernel}.
 *
 * <p>An instance computes the features of one video's crops, which it must receive in order. {@link #computeDescriptors}
 * then normalises the features of a clip.
 */
public final class MotionGrid {
    public static final int FEATURE_COUNT = 2 * GRID_FEATURE_COUNT;

    static final FrameSize CROP_SIZE = new FrameSize(WIDTH, HEIGHT);

    private static final double FLOW_SMOOTHING_SECONDS = 0.2;

    /** The root-mean-square norm of the normalised edge features. That of the flow features is 1. */
    private static final float EDGE_WEIGHT = 0.4f;

    /** Features whose root-mean-square norm over a clip is at most this value are rounding noise, and are zeroed. */
    private static final double MIN_RMS_NORM = 1e-2;

    /** The features of the latest crop. Those of the flow keep their values until {@link #updateFlow} is called. */
    final float[] features = new float[FEATURE_COUNT];

    /** The weight of each pixel of the crop in the pooling, in row-major order. */
    final float[] pixelWeights = new float[WIDTH * HEIGHT];

    private final LucasKanadeKernel flowKernel = new LucasKanadeKernel();
    private final GridPoolingKernel poolingKernel = new GridPoolingKernel();
    private float[] previousImage = new float[PaddedImageLayout.ARRAY_LENGTH];
    private float[] currentImage = new float[PaddedImageLayout.ARRAY_LENGTH];

    MotionGrid() {
        Arrays.fill(pixelWeights, 1);
    }

    /** Receives the next crop of {@link #CROP_SIZE}, as row-major grey levels from 0 to 255. */
    void addCrop(float[] crop) {
        float[] reusedImage = previousImage;
        previousImage = currentImage;
        currentImage = reusedImage;
        applyGammaAndPad(crop, currentImage);
    }

    /** Computes the flow between the last two crops, which are {@code intervalSeconds} apart. */
    void updateFlow(double intervalSeconds) {
        flowKernel.estimateFlow(previousImage, currentImage);
        poolingKernel.poolFlow(
                flowKernel.flowX, flowKernel.flowY, pixelWeights, (float) (1 / intervalSeconds), features, 0);
    }

    void updateEdges() {
        poolingKernel.poolEdges(currentImage, pixelWeights, features, GRID_FEATURE_COUNT);
    }

    /**
     * Smooths the flow features over time, and subtracts the clip's mean from the edge features to remove the static
     * background. Then scales each of the two groups to a fixed root-mean-square norm over the clip.
     */
    static FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate) {
        FMatrixRMaj input = clip.offsets();
        FMatrixRMaj result = MovingAverage.smoothColumns(
                input, GRID_FEATURE_COUNT, MovingAverage.computeRadius(FLOW_SMOOTHING_SECONDS, frameRate));
        float[] mean = clip.computeMeanOffsets();
        double flowSumOfSquares = 0;
        double edgeSumOfSquares = 0;
        for (int rowOffset = 0; rowOffset < result.getNumElements(); rowOffset += FEATURE_COUNT) {
            ElementwiseKernel.addScaled(
                    mean, GRID_FEATURE_COUNT, -1, result.data, rowOffset + GRID_FEATURE_COUNT, GRID_FEATURE_COUNT);
            flowSumOfSquares += ElementwiseKernel.sumSquares(result.data, rowOffset, GRID_FEATURE_COUNT);
            edgeSumOfSquares +=
                    ElementwiseKernel.sumSquares(result.data, rowOffset + GRID_FEATURE_COUNT, GRID_FEATURE_COUNT);
        }
        float[] scales = new float[FEATURE_COUNT];
        Arrays.fill(scales, 0, GRID_FEATURE_COUNT, computeInverseRms(flowSumOfSquares / input.numRows));
        Arrays.fill(
                scales,
                GRID_FEATURE_COUNT,
                FEATURE_COUNT,
                EDGE_WEIGHT * computeInverseRms(edgeSumOfSquares / input.numRows));
        float[] zeroShifts = new float[FEATURE_COUNT];
        for (int rowOffset = 0; rowOffset < result.getNumElements(); rowOffset += FEATURE_COUNT) {
            ElementwiseKernel.shiftAndScale(result.data, rowOffset, zeroShifts, scales, result.data, rowOffset);
        }
        return FeatureMatrix.ofValues(result);
    }

    /**
     * Sums the grid that starts at {@code firstColumn} of each frame over blocks of 2 x 2 cells. Returns two matrices with a
     * row for each frame: the horizontal and vertical flow with their signs, and the edges.
     */
    public static List<FMatrixRMaj> poolBlocks(FMatrixRMaj frames, int firstColumn) {
        int blockCount = COLUMN_COUNT / 2 * (ROW_COUNT / 2);
        FMatrixRMaj flow = new FMatrixRMaj(frames.numRows, 2 * blockCount);
        FMatrixRMaj edges = new FMatrixRMaj(frames.numRows, CHANNEL_COUNT * blockCount);
        for (int frame = 0; frame < frames.numRows; frame++) {
            for (int index = 0; index < GRID_FEATURE_COUNT; index++) {
                int block = index / (2 * CHANNEL_COUNT * ROW_COUNT) * (ROW_COUNT / 2) + index % ROW_COUNT / 2;
                int channel = index / ROW_COUNT % CHANNEL_COUNT;
                int source = frame * frames.numCols + firstColumn + index;
                flow.data[frame * flow.numCols + 2 * block + channel / 2] +=
                        (1 - 2 * (channel % 2)) * frames.data[source];
                edges.data[frame * edges.numCols + CHANNEL_COUNT * block + channel] +=
                        frames.data[source + GRID_FEATURE_COUNT];
            }
        }
        return List.of(flow, edges);
    }

    /** Returns the index to which the feature at {@code featureIndex} moves if the video is mirrored horizontally. */
    static int getMirroredFeatureIndex(int featureIndex) {
        int column = featureIndex % GRID_FEATURE_COUNT / (CHANNEL_COUNT * ROW_COUNT);
        int channel = featureIndex / ROW_COUNT % CHANNEL_COUNT;
        // Mirroring swaps rightward and leftward flow (channels 0 and 1), and the diagonal edges (channels 2 and 3).
        int mirroredChannel = (featureIndex < GRID_FEATURE_COUNT) == (channel < 2) ? channel ^ 1 : channel;
        return featureIndex + ((COLUMN_COUNT - 1 - 2 * column) * CHANNEL_COUNT + mirroredChannel - channel) * ROW_COUNT;
    }

    private static float computeInverseRms(double meanSquare) {
        return meanSquare > MIN_RMS_NORM * MIN_RMS_NORM ? (float) (1 / Math.sqrt(meanSquare)) : 0;
    }

    /**
     * Writes {@code crop} to {@code image} in {@link PaddedImageLayout}, and replicates its border by one pixel. Square-root
     * gamma correction equalises the contrast of dark and light clothing.
     */
    private static void applyGammaAndPad(float[] crop, float[] image) {
        for (int y = 0; y < HEIGHT; y++) {
            int rowOffset = toIndex(0, y);
            for (int x = 0; x < WIDTH; x++) {
                image[rowOffset + x] = (float) Math.sqrt(255 * Math.abs(crop[y * WIDTH + x]));
            }
            image[rowOffset - 1] = image[rowOffset];
            image[rowOffset + WIDTH] = image[rowOffset + WIDTH - 1];
        }
        System.arraycopy(image, toIndex(0, 0), image, toIndex(0, 0) - STRIDE, WIDTH);
        System.arraycopy(image, toIndex(0, HEIGHT - 1), image, toIndex(0, HEIGHT), WIDTH);
    }
}
