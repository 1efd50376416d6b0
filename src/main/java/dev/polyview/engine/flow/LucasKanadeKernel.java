package dev.polyview.engine.flow;

import static dev.polyview.engine.flow.PaddedImageLayout.ARRAY_LENGTH;
import static dev.polyview.engine.flow.PaddedImageLayout.HEIGHT;
import static dev.polyview.engine.flow.PaddedImageLayout.STRIDE;
import static dev.polyview.engine.flow.PaddedImageLayout.WIDTH;
import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * SIMD dense optical flow over 5x5 windows (Lucas and Kanade, 1981) for images in {@link PaddedImageLayout}. Windows
 * are truncated at the image border. A separable 5x5 median filter then removes outliers, at a fifth of the cost of an
 * exact median. Instances are not thread-safe.
 */
public final class LucasKanadeKernel {
    private static final int WINDOW_SIZE = 5;

    /**
     * Tikhonov regularisation, added to the window's mean squared gradients so that textureless regions have zero flow.
     */
    static final float REGULARIZATION = 1.2f;

    /**
     * Added to the flow before median filtering. Regularisation keeps the flow magnitude below this value, so biased
     * values are positive floats, whose bits can be compared as integers, which is faster.
     */
    private static final float FLOW_BIAS = 256;

    /** A product row concatenates gx*gx, gx*gy, gy*gy, gx*gt and gy*gt for one image row, separated by zero padding. */
    private static final int PRODUCT_ROW_LENGTH = ElementwiseKernel.roundUpToLanes(5 * STRIDE);

    /** The output: displacement in pixels, positive to the right for {@code flowX} and downwards for {@code flowY}. */
    public final float[] flowX = new float[ARRAY_LENGTH];

    public final float[] flowY = new float[ARRAY_LENGTH];

    /**
     * The product rows of the last five image rows. They are summed vertically into {@code columnSums}, and then
     * horizontally into {@code windowSums}.
     */
    private final float[] productRingBuffer = new float[WINDOW_SIZE * PRODUCT_ROW_LENGTH];

    private final float[] columnSums = new float[2 * PRODUCT_ROW_LENGTH + 2 * WINDOW_SIZE];
    private final float[] windowSums = new float[PRODUCT_ROW_LENGTH];
    private final float[] biasedFlowX = createBiasedPlane();
    private final float[] biasedFlowY = createBiasedPlane();
    private final float[] columnMedians = createBiasedPlane();

    /** Computes {@link #flowX} and {@link #flowY}. The padding of both images must replicate their border pixels. */
    public void estimateFlow(float[] previousImage, float[] currentImage) {
        Arrays.fill(productRingBuffer, 0);
        // Column sums are read one iteration after they are written, to avoid store-to-load forwarding stalls.
        for (int y = 0; y < HEIGHT + 3; y++) {
            int ringOffset = y % WINDOW_SIZE * PRODUCT_ROW_LENGTH;
            if (y < HEIGHT) {
                multiplyGradients(previousImage, currentImage, PaddedImageLayout.toIndex(0, y), ringOffset);
            } else {
                Arrays.fill(productRingBuffer, ringOffset, ringOffset + PRODUCT_ROW_LENGTH, 0);
            }
            sumFiveTaps(
                    productRingBuffer,
                    0,
                    PRODUCT_ROW_LENGTH,
                    columnSums,
                    y % 2 * PRODUCT_ROW_LENGTH + PaddedImageLayout.PADDING);
            if (y >= 3) {
                sumFiveTaps(columnSums, (y - 1) % 2 * PRODUCT_ROW_LENGTH, 1, windowSums, 0);
                solveRow(PaddedImageLayout.toIndex(0, y - 3));
            }
        }
        applyMedianFilter(biasedFlowX, STRIDE, columnMedians, 0);
        applyMedianFilter(columnMedians, 1, flowX, FLOW_BIAS);
        applyMedianFilter(biasedFlowY, STRIDE, columnMedians, 0);
        applyMedianFilter(columnMedians, 1, flowY, FLOW_BIAS);
    }

    private void multiplyGradients(float[] previousImage, float[] currentImage, int rowOffset, int ringOffset) {
        for (int x = 0; x < WIDTH; x += LANES) {
            int i = rowOffset + x;
            FloatVector gx = fromArray(FLOATS, previousImage, i + 1)
                    .sub(fromArray(FLOATS, previousImage, i - 1))
                    .add(fromArray(FLOATS, currentImage, i + 1).sub(fromArray(FLOATS, currentImage, i - 1)))
                    .mul(0.25f);
            FloatVector gy = fromArray(FLOATS, previousImage, i + STRIDE)
                    .sub(fromArray(FLOATS, previousImage, i - STRIDE))
                    .add(fromArray(FLOATS, currentImage, i + STRIDE).sub(fromArray(FLOATS, currentImage, i - STRIDE)))
                    .mul(0.25f);
            FloatVector gt = fromArray(FLOATS, currentImage, i).sub(fromArray(FLOATS, previousImage, i));
            gx.mul(gx).intoArray(productRingBuffer, ringOffset + x);
            gx.mul(gy).intoArray(productRingBuffer, ringOffset + STRIDE + x);
            gy.mul(gy).intoArray(productRingBuffer, ringOffset + 2 * STRIDE + x);
            gx.mul(gt).intoArray(productRingBuffer, ringOffset + 3 * STRIDE + x);
            gy.mul(gt).intoArray(productRingBuffer, ringOffset + 4 * STRIDE + x);
        }
    }

    /** Sums five values that are {@code tapStride} apart, for each element of a product row. */
    private static void sumFiveTaps(float[] source, int sourceOffset, int tapStride, float[] target, int targetOffset) {
        for (int x = 0; x < PRODUCT_ROW_LENGTH; x += LANES) {
            int i = sourceOffset + x;
            fromArray(FLOATS, source, i)
                    .add(fromArray(FLOATS, source, i + tapStride))
                    .add(fromArray(FLOATS, source, i + 2 * tapStride))
                    .add(fromArray(FLOATS, source, i + 3 * tapStride).add(fromArray(FLOATS, source, i + 4 * tapStride)))
                    .intoArray(target, targetOffset + x);
        }
    }

    /** Solves the 2x2 normal equations for each pixel of a row by Cramer's rule. */
    private void solveRow(int rowOffset) {
        for (int x = 0; x < WIDTH; x += LANES) {
            FloatVector xx = fromArray(FLOATS, windowSums, x).add(REGULARIZATION * WINDOW_SIZE * WINDOW_SIZE);
            FloatVector xy = fromArray(FLOATS, windowSums, x + STRIDE);
            FloatVector yy =
                    fromArray(FLOATS, windowSums, x + 2 * STRIDE).add(REGULARIZATION * WINDOW_SIZE * WINDOW_SIZE);
            FloatVector xt = fromArray(FLOATS, windowSums, x + 3 * STRIDE);
            FloatVector yt = fromArray(FLOATS, windowSums, x + 4 * STRIDE);
            FloatVector determinant = xx.mul(yy).sub(xy.mul(xy));
            xy.mul(yt).sub(yy.mul(xt)).div(determinant).add(FLOW_BIAS).intoArray(biasedFlowX, rowOffset + x);
            xy.mul(xt).sub(xx.mul(yt)).div(determinant).add(FLOW_BIAS).intoArray(biasedFlowY, rowOffset + x);
        }
    }

    /** Writes the median of five values that are {@code tapStride} apart, minus {@code bias}, for each pixel. */
    private static void applyMedianFilter(float[] source, int tapStride, float[] target, float bias) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x += LANES) {
                int i = PaddedImageLayout.toIndex(x, y);
                IntVector a = fromArray(FLOATS, source, i - 2 * tapStride).reinterpretAsInts();
                IntVector b = fromArray(FLOATS, source, i - tapStride).reinterpretAsInts();
                IntVector c = fromArray(FLOATS, source, i + tapStride).reinterpretAsInts();
                IntVector d = fromArray(FLOATS, source, i + 2 * tapStride).reinterpretAsInts();
                IntVector center = fromArray(FLOATS, source, i).reinterpretAsInts();
                IntVector low = a.min(b).max(c.min(d));
                IntVector high = a.max(b).min(c.max(d));
                low.min(high)
                        .max(low.max(high).min(center))
                        .reinterpretAsFloats()
                        .sub(bias)
                        .intoArray(target, i);
            }
        }
    }

    private static float[] createBiasedPlane() {
        float[] plane = new float[ARRAY_LENGTH];
        Arrays.fill(plane, FLOW_BIAS);
        return plane;
    }
}
