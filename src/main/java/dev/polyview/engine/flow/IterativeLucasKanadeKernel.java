package dev.polyview.engine.flow;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.F2I;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.tracking.PixelBox;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * SIMD dense optical flow over 3x3 windows (Lucas and Kanade, 1981) with two iterations, followed by a 5x5 median
 * filter. Flow is computed only for a bounding box and the padding on which the box depends. Within the box, the result
 * equals the flow of the entire frame with replicated borders.
 *
 * <p>A <i>plane</i> is a row-major array of the box and its padding, indexed by {@link #toIndex}. Each pass treats a
 * plane as one flat array; values that wrap around between rows affect only the padding. Instances are not thread-safe.
 */
public final class IterativeLucasKanadeKernel {
    /**
     * Tikhonov regularisation, added to the window's mean squared gradients so that textureless regions have zero flow.
     */
    private static final float REGULARIZATION = 25;

    private static final int WINDOW_PIXEL_COUNT = 9;

    /**
     * The padding in pixels: one for the gradient, one for the window of each iteration, and the median filter's
     * radius.
     */
    private static final int PADDING = 3 + MedianFilterKernel.RADIUS;

    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

    /** The output: displacement in pixels, positive to the right for {@code flowX} and downwards for {@code flowY}. */
    public final float[] flowX;

    public final float[] flowY;

    private final FrameSize frameSize;
    private final MedianFilterKernel medianFilter = new MedianFilterKernel();

    /**
     * The 2x2 grey levels for bilinear interpolation at each pixel of the previous frame. From the lowest byte, they
     * are at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1).
     */
    private final int[] packedNeighbors;

    private final int[] warpIndices;
    private final int[] warpedNeighbors;
    private final float[] upperSamples;
    private final float[] lowerSamples;
    private final float[] frameX;
    private final float[] frameY;
    private final float[] fractionX;
    private final float[] fractionY;
    private final float[] previousPlane;
    private final float[] currentPlane;

    /** {@code gx}, {@code gy} and {@code gt} are the derivatives of the grey level in x, y and time. */
    private final float[] gx;

    private final float[] gy;
    private final float[] gt;

    /** The row length of the planes for the current box. */
    private int stride;

    /** The number of plane elements that the current box uses. */
    private int planeEnd;

    public IterativeLucasKanadeKernel(FrameSize frameSize) {
        this.frameSize = frameSize;
        int planeLength = computePlaneLength(frameSize);
        packedNeighbors = new int[frameSize.pixelCount()];
        warpIndices = new int[planeLength];
        warpedNeighbors = new int[planeLength];
        upperSamples = new float[planeLength];
        lowerSamples = new float[planeLength];
        flowX = new float[planeLength];
        flowY = new float[planeLength];
        frameX = new float[planeLength];
        frameY = new float[planeLength];
        fractionX = new float[planeLength];
        fractionY = new float[planeLength];
        previousPlane = new float[planeLength];
        currentPlane = new float[planeLength];
        gx = new float[planeLength];
        gy = new float[planeLength];
        gt = new float[planeLength];
    }

    /** Returns a plane length that is sufficient for any box within a frame of {@code frameSize}. */
    public static int computePlaneLength(FrameSize frameSize) {
        return (frameSize.width() + 2 * PADDING) * (frameSize.height() + 2 * PADDING) + MedianFilterKernel.TAIL_PADDING;
    }

    /** Returns the plane index of a pixel, whose coordinates are relative to the top left corner of the box. */
    public static int toIndex(FrameSize boxSize, int x, int y) {
        return (y + PADDING) * (boxSize.width() + 2 * PADDING) + x + PADDING;
    }

    /** Computes {@link #flowX} and {@link #flowY} within {@code box} from two row-major greyscale frames. */
    public void estimateFlow(byte[] previousImage, byte[] currentImage, PixelBox box) {
        FrameSize boxSize = box.size();
        stride = boxSize.width() + 2 * PADDING;
        planeEnd = stride * (boxSize.height() + 2 * PADDING);
        cropImage(previousImage, box, previousPlane);
        cropImage(currentImage, box, currentPlane);
        Arrays.fill(flowX, 0, planeEnd + LANES, 0);
        Arrays.fill(flowY, 0, planeEnd + LANES, 0);
        // Each stencil operation shrinks the valid region by one row at the top and at the bottom.
        computeGradients(stride, planeEnd - stride);
        updateFlow(2 * stride, planeEnd - 2 * stride);

        packNeighbors(previousImage);
        fillFrameCoordinates(box);
        computeWarpCoordinates(2 * stride, planeEnd - 2 * stride);
        computeWarpResidual(2 * stride, planeEnd - 2 * stride);
        updateFlow(3 * stride, planeEnd - 3 * stride);

        int boxEnd = toIndex(boxSize, boxSize.width(), boxSize.height() - 1);
        medianFilter.filterInPlace(flowX, stride, toIndex(boxSize, 0, 0), boxEnd);
        medianFilter.filterInPlace(flowY, stride, toIndex(boxSize, 0, 0), boxEnd);
    }

    /** Writes the gradient magnitudes of {@code currentImage} from the last call of {@link #estimateFlow}. */
    public void computeGradientMagnitudes(float[] plane) {
        for (int i = stride; i < planeEnd - stride; i += LANES) {
            FloatVector x = fromArray(FLOATS, currentPlane, i + 1).sub(fromArray(FLOATS, currentPlane, i - 1));
            FloatVector y =
                    fromArray(FLOATS, currentPlane, i + stride).sub(fromArray(FLOATS, currentPlane, i - stride));
            x.fma(x, y.mul(y)).sqrt().mul(0.5f).intoArray(plane, i);
        }
    }

    private void packNeighbors(byte[] image) {
        int width = frameSize.width();
        for (int rowOffset = 0; rowOffset < image.length; rowOffset += width) {
            int nextRowOffset = Math.min(rowOffset + width, image.length - width);
            int rightPair = (image[rowOffset + width - 1] & 0xff) | (image[nextRowOffset + width - 1] & 0xff) << 16;
            for (int x = width - 1; x >= 0; x--) {
                int leftPair = (image[rowOffset + x] & 0xff) | (image[nextRowOffset + x] & 0xff) << 16;
                packedNeighbors[rowOffset + x] = leftPair | rightPair << 8;
                rightPair = leftPair;
            }
        }
    }

    private void cropImage(byte[] image, PixelBox box, float[] plane) {
        int left = box.left() - PADDING;
        int insideStartX = Math.max(0, -left);
        int insideEndX = Math.min(stride, frameSize.width() - left);
        for (int rowOffset = 0, y = box.top() - PADDING; rowOffset < planeEnd; rowOffset += stride, y++) {
            int sourceOffset = Math.clamp(y, 0, frameSize.height() - 1) * frameSize.width() + left;
            for (int x = insideStartX; x < insideEndX; x++) {
                plane[rowOffset + x] = image[sourceOffset + x] & 0xff;
            }
            Arrays.fill(plane, rowOffset, rowOffset + insideStartX, plane[rowOffset + insideStartX]);
            Arrays.fill(plane, rowOffset + insideEndX, rowOffset + stride, plane[rowOffset + insideEndX - 1]);
        }
    }

    private void fillFrameCoordinates(PixelBox box) {
        for (int x = 0; x < stride; x++) {
            frameX[x] = box.left() - PADDING + x;
        }
        for (int rowOffset = 0, y = box.top() - PADDING; rowOffset < planeEnd; rowOffset += stride, y++) {
            System.arraycopy(frameX, 0, frameX, rowOffset, stride);
            Arrays.fill(frameY, rowOffset, rowOffset + stride, y);
        }
    }

    /** Spatial gradients are averaged over both frames, so that a fast limb contributes at both of its positions. */
    private void computeGradients(int startIndex, int endIndex) {
        computeMeanDerivative(1, gx, startIndex, endIndex);
        computeMeanDerivative(stride, gy, startIndex, endIndex);
        for (int i = startIndex; i < endIndex; i += LANES) {
            fromArray(FLOATS, currentPlane, i)
                    .sub(fromArray(FLOATS, previousPlane, i))
                    .intoArray(gt, i);
        }
    }

    private void computeMeanDerivative(int tapStride, float[] derivatives, int startIndex, int endIndex) {
        for (int i = startIndex; i < endIndex; i += LANES) {
            fromArray(FLOATS, previousPlane, i + tapStride)
                    .sub(fromArray(FLOATS, previousPlane, i - tapStride))
                    .add(fromArray(FLOATS, currentPlane, i + tapStride)
                            .sub(fromArray(FLOATS, currentPlane, i - tapStride)))
                    .mul(0.25f)
                    .intoArray(derivatives, i);
        }
    }

    /** Computes each pixel's position in the previous frame according to the current flow estimate. */
    private void computeWarpCoordinates(int startIndex, int endIndex) {
        int width = frameSize.width();
        float maxX = width - 1;
        float maxY = frameSize.height() - 1;
        for (int i = startIndex; i < endIndex; i += LANES) {
            FloatVector x = fromArray(FLOATS, frameX, i)
                    .sub(fromArray(FLOATS, flowX, i))
                    .max(0)
                    .min(maxX);
            FloatVector y = fromArray(FLOATS, frameY, i)
                    .sub(fromArray(FLOATS, flowY, i))
                    .max(0)
                    .min(maxY);
            IntVector column = (IntVector) x.convert(F2I, 0);
            IntVector row = (IntVector) y.convert(F2I, 0);
            x.sub(column.convert(I2F, 0)).intoArray(fractionX, i);
            y.sub(row.convert(I2F, 0)).intoArray(fractionY, i);
            row.mul(width).add(column).intoArray(warpIndices, i);
        }
    }

    private void gatherNeighbors(int startIndex, int endIndex) {
        for (int i = startIndex; i < endIndex; i++) {
            warpedNeighbors[i] = packedNeighbors[warpIndices[i]];
        }
    }

    /** Interpolates between the two grey levels that start at {@code bitOffset} in {@code warpedNeighbors}. */
    private void interpolateHorizontally(int bitOffset, float[] target, int startIndex, int endIndex) {
        for (int i = startIndex; i < endIndex; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, warpedNeighbors, i).lanewise(LSHR, bitOffset);
            FloatVector left = (FloatVector) packed.and(0xff).convert(I2F, 0);
            FloatVector right = (FloatVector) packed.lanewise(LSHR, 8).and(0xff).convert(I2F, 0);
            right.sub(left).fma(fromArray(FLOATS, fractionX, i), left).intoArray(target, i);
        }
    }

    /**
     * Sets {@code gt} to the current frame minus the warped previous frame. The computation is split into several loops
     * because the JIT compiler would box the vectors of a single loop.
     */
    private void computeWarpResidual(int startIndex, int endIndex) {
        gatherNeighbors(startIndex, endIndex);
        interpolateHorizontally(0, upperSamples, startIndex, endIndex);
        interpolateHorizontally(16, lowerSamples, startIndex, endIndex);
        for (int i = startIndex; i < endIndex; i += LANES) {
            FloatVector upper = fromArray(FLOATS, upperSamples, i);
            FloatVector warped =
                    fromArray(FLOATS, lowerSamples, i).sub(upper).fma(fromArray(FLOATS, fractionY, i), upper);
            fromArray(FLOATS, currentPlane, i).sub(warped).intoArray(gt, i);
        }
    }

    /** Solves the 2x2 normal equations of each window by Cramer's rule, and adds the solution to the flow. */
    private void updateFlow(int startIndex, int endIndex) {
        int[] tapOffsets = {-stride - 1, -stride, -stride + 1, -1, 0, 1, stride - 1, stride, stride + 1};
        for (int i = startIndex; i < endIndex; i += LANES) {
            FloatVector xx = FloatVector.broadcast(FLOATS, REGULARIZATION * WINDOW_PIXEL_COUNT), yy = xx;
            FloatVector xy = FloatVector.zero(FLOATS), xt = xy, yt = xy;
            for (int tapIndex = 0; tapIndex < WINDOW_PIXEL_COUNT; tapIndex++) {
                FloatVector x = fromArray(FLOATS, gx, i + tapOffsets[tapIndex]);
                FloatVector y = fromArray(FLOATS, gy, i + tapOffsets[tapIndex]);
                FloatVector t = fromArray(FLOATS, gt, i + tapOffsets[tapIndex]);
                xx = x.fma(x, xx);
                xy = x.fma(y, xy);
                yy = y.fma(y, yy);
                xt = x.fma(t, xt);
                yt = y.fma(t, yt);
            }
            FloatVector determinant = xx.mul(yy).sub(xy.mul(xy));
            xy.mul(yt)
                    .sub(yy.mul(xt))
                    .div(determinant)
                    .add(fromArray(FLOATS, flowX, i))
                    .intoArray(flowX, i);
            xy.mul(xt)
                    .sub(xx.mul(yt))
                    .div(determinant)
                    .add(fromArray(FLOATS, flowY, i))
                    .intoArray(flowY, i);
        }
    }
}
