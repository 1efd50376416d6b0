package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.util.Arrays;

/** A summed-area table (Crow, 1984), which resamples any window of a greyscale image in time independent of its size. */
public final class IntegralImage {
    private final FrameSize size;

    /** Shape [height + 1, width + 1]; the sum of the pixels above and to the left of each corner. */
    private final int[] sums;

    public IntegralImage(FrameSize size) {
        this.size = size;
        sums = new int[(size.width() + 1) * (size.height() + 1)];
    }

    public FrameSize size() {
        return size;
    }

    /** Replaces the image with the row-major {@code gray}. */
    public void setImage(byte[] gray) {
        int width = size.width();
        for (int y = 0; y < size.height(); y++) {
            int above = y * (width + 1) + 1;
            int rowSum = 0;
            for (int x = 0; x < width; x++) {
                rowSum += gray[y * width + x] & 0xff;
                sums[above + width + 1 + x] = sums[above + x] + rowSum;
            }
        }
    }

    /**
     * Returns {@code window} as a row-major image of {@code outputSize}. Each output pixel is the mean of the area that it
     * covers, but of at least one pixel, which is bilinear interpolation. The border is replicated beyond the image.
     */
    public float[] resample(Rect window, FrameSize outputSize) {
        int width = size.width();
        double[] lefts = computeCellStarts(window.left(), window.width(), outputSize.width(), width);
        double[] tops = computeCellStarts(window.top(), window.height(), outputSize.height(), size.height());
        double cellWidth = computeCellLength(window.width(), outputSize.width(), width);
        double cellHeight = computeCellLength(window.height(), outputSize.height(), size.height());
        double weight = 1 / (cellWidth * cellHeight);
        int firstColumn = (int) lefts[0];
        int lastColumn = Math.min(width, (int) (lefts[lefts.length - 1] + cellWidth) + 1);
        float[] output = new float[outputSize.pixelCount()];
        // The extra element is read with weight 0.
        double[] bandSums = new double[width + 2];
        for (int row = 0; row < tops.length; row++) {
            computeBandSums(tops[row], tops[row] + cellHeight, firstColumn, lastColumn, bandSums);
            for (int column = 0; column < lefts.length; column++) {
                output[row * lefts.length + column] = (float) (weight
                        * (interpolate(bandSums, lefts[column] + cellWidth) - interpolate(bandSums, lefts[column])));
            }
        }
        return output;
    }

    /** Writes the sum of the pixels between {@code top} and {@code bottom} that are to the left of each corner. */
    private void computeBandSums(double top, double bottom, int firstColumn, int lastColumn, double[] bandSums) {
        int stride = size.width() + 1;
        int topRow = Math.min((int) top, size.height() - 1);
        int bottomRow = Math.min((int) bottom, size.height() - 1);
        double topFraction = top - topRow;
        double bottomFraction = bottom - bottomRow;
        for (int x = firstColumn; x <= lastColumn; x++) {
            int upper = topRow * stride + x;
            int lower = bottomRow * stride + x;
            bandSums[x] = sums[lower]
                    - sums[upper]
                    + bottomFraction * (sums[lower + stride] - sums[lower])
                    - topFraction * (sums[upper + stride] - sums[upper]);
        }
    }

    private static double interpolate(double[] values, double position) {
        int index = (int) position;
        return values[index] + (position - index) * (values[index + 1] - values[index]);
    }

    private static double computeCellLength(double windowLength, int cellCount, int imageLength) {
        return Math.clamp(windowLength / cellCount, 1, imageLength);
    }

    private static double[] computeCellStarts(double windowStart, double windowLength, int cellCount, int imageLength) {
        double cellLength = computeCellLength(windowLength, cellCount, imageLength);
        double[] starts = new double[cellCount];
        Arrays.setAll(
                starts,
                cell -> Math.clamp(
                        windowStart + (cell + 0.5) * windowLength / cellCount - cellLength / 2,
                        0,
                        imageLength - cellLength));
        return starts;
    }
}
