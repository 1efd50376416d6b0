package dev.polyview.engine.flow;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;
import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static jdk.incubator.vector.IntVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.polyview.engine.math.ElementwiseKernel;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * An exact SIMD 5x5 median filter. The columns of each window are sorted, and then its rows. The median of the window
 * is then the median of three values: the median of the antidiagonal, the maximum of the preceding antidiagonal, and
 * the minimum of the following antidiagonal. Instances are not thread-safe.
 */
public final class MedianFilterKernel {
    public static final int RADIUS = 2;

    /** The number of elements after the last window that the filter may read or overwrite. */
    public static final int TAIL_PADDING = 3 * LANES + 2 * RADIUS;

    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    private static final int WINDOW_SIZE = 2 * RADIUS + 1;

    /** The number of windows per pass, chosen so that the working set fits in the L1 cache. */
    private static final int STRIP_LENGTH = 192;

    private static final int PADDED_STRIP_LENGTH = STRIP_LENGTH + ElementwiseKernel.roundUpToLanes(2 * RADIUS);

    private final int[] sortedColumns = new int[WINDOW_SIZE * PADDED_STRIP_LENGTH];
    private final int[] sortedWindows = new int[WINDOW_SIZE * WINDOW_SIZE * STRIP_LENGTH];

    /** The plane's floats as integers with the same ordering, for which min and max are several times faster. */
    private int[] sortKeys = {};

    /**
     * Filters the elements from {@code startIndex} (inclusive) to {@code endIndex} (exclusive) of a row-major plane
     * with {@code stride} elements per row.
     */
    public void filterInPlace(float[] plane, int stride, int startIndex, int endIndex) {
        sortKeys = sortKeys.length < plane.length ? new int[plane.length] : sortKeys;
        for (int i = 0; i < FLOATS.loopBound(plane.length); i += LANES) {
            toggleSortableBits(FloatVector.fromArray(FLOATS, plane, i).reinterpretAsInts())
                    .intoArray(sortKeys, i);
        }
        for (int stripStart = startIndex; stripStart < endIndex; stripStart += STRIP_LENGTH) {
            int windowCount = ElementwiseKernel.roundUpToLanes(Math.min(STRIP_LENGTH, endIndex - stripStart));
            sortFiveTaps(
                    sortKeys,
                    stripStart - RADIUS * stride - RADIUS,
                    stride,
                    sortedColumns,
                    0,
                    PADDED_STRIP_LENGTH,
                    windowCount + 2 * RADIUS);
            for (int row = 0; row < WINDOW_SIZE; row++) {
                sortFiveTaps(
                        sortedColumns,
                        row * PADDED_STRIP_LENGTH,
                        1,
                        sortedWindows,
                        row * WINDOW_SIZE * STRIP_LENGTH,
                        STRIP_LENGTH,
                        windowCount);
            }
            sortFiveTaps(
                    sortedWindows,
                    getCellOffset(0, 4),
                    getCellOffset(1, -1),
                    sortedWindows,
                    getCellOffset(0, 4),
                    getCellOffset(1, -1),
                    windowCount);
            selectMedians(plane, stripStart, windowCount);
        }
    }

    /**
     * A sorting network that reads five values {@code sourceStride} apart, and writes them in ascending order
     * {@code targetStride} apart, for each of {@code windowCount} consecutive positions.
     */
    private static void sortFiveTaps(
            int[] source,
            int sourceOffset,
            int sourceStride,
            int[] target,
            int targetOffset,
            int targetStride,
            int windowCount) {
        for (int i = 0; i < windowCount; i += LANES) {
            IntVector a = fromArray(INTS, source, sourceOffset + i);
            IntVector b = fromArray(INTS, source, sourceOffset + i + sourceStride);
            IntVector c = fromArray(INTS, source, sourceOffset + i + 2 * sourceStride);
            IntVector d = fromArray(INTS, source, sourceOffset + i + 3 * sourceStride);
            IntVector e = fromArray(INTS, source, sourceOffset + i + 4 * sourceStride);
            IntVector lowAb = a.min(b), highAb = a.max(b), lowCd = c.min(d), highCd = c.max(d);
            IntVector smallest = lowAb.min(lowCd), largest = highAb.max(highCd);
            IntVector maxOfLows = lowAb.max(lowCd), minOfHighs = highAb.min(highCd);
            IntVector second = maxOfLows.min(minOfHighs), third = maxOfLows.max(minOfHighs);
            // Insert e into the sorted sequence of a, b, c and d.
            smallest.min(e).intoArray(target, targetOffset + i);
            smallest.max(second.min(e)).intoArray(target, targetOffset + i + targetStride);
            second.max(third.min(e)).intoArray(target, targetOffset + i + 2 * targetStride);
            third.max(largest.min(e)).intoArray(target, targetOffset + i + 3 * targetStride);
            largest.max(e).intoArray(target, targetOffset + i + 4 * targetStride);
        }
    }

    private void selectMedians(float[] plane, int stripStart, int windowCount) {
        int[] sorted = sortedWindows;
        for (int i = 0; i < windowCount; i += LANES) {
            IntVector maxBefore = fromArray(INTS, sorted, getCellOffset(0, 3) + i)
                    .max(fromArray(INTS, sorted, getCellOffset(1, 2) + i))
                    .max(fromArray(INTS, sorted, getCellOffset(2, 1) + i))
                    .max(fromArray(INTS, sorted, getCellOffset(3, 0) + i));
            IntVector minAfter = fromArray(INTS, sorted, getCellOffset(1, 4) + i)
                    .min(fromArray(INTS, sorted, getCellOffset(2, 3) + i))
                    .min(fromArray(INTS, sorted, getCellOffset(3, 2) + i))
                    .min(fromArray(INTS, sorted, getCellOffset(4, 1) + i));
            IntVector diagonalMedian = fromArray(INTS, sorted, getCellOffset(2, 2) + i);
            toggleSortableBits(
                            maxBefore.min(minAfter).max(maxBefore.max(minAfter).min(diagonalMedian)))
                    .reinterpretAsFloats()
                    .intoArray(plane, stripStart + i);
        }
    }

    /** Returns the offset in {@code sortedWindows} of the strip that holds one cell of every window. */
    private static int getCellOffset(int row, int column) {
        return (row * WINDOW_SIZE + column) * STRIP_LENGTH;
    }

    /**
     * Converts between float bits and sort keys, in either direction. The bits of negative floats sort in reverse order
     * as integers, so all their bits except the sign are inverted.
     */
    private static IntVector toggleSortableBits(IntVector bits) {
        return bits.lanewise(XOR, bits.lanewise(ASHR, 31).and(Integer.MAX_VALUE));
    }
}
