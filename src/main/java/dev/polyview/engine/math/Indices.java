package dev.polyview.engine.math;

import java.util.List;
import java.util.stream.IntStream;

/** Functions that select an index. */
public final class Indices {
    private Indices() {}

    /**
     * Divides {@code itemCount} items into {@code binCount} equal bins, and returns the index of the item at the centre
     * of bin {@code binIndex}.
     */
    public static int computeBinCenter(int binIndex, int binCount, int itemCount) {
        return (int) ((binIndex + 0.5) * itemCount / binCount);
    }

    /** Returns at most {@code maxCount} evenly spaced items, in order. */
    public static <T> List<T> sampleEvenly(List<T> items, int maxCount) {
        int count = Math.min(maxCount, items.size());
        return IntStream.range(0, count)
                .mapToObj(index -> items.get(computeBinCenter(index, count, items.size())))
                .toList();
    }

    /** Returns the index of the maximum value; the lowest such index if there is a tie. */
    public static int argMax(double[] values) {
        int maxIndex = 0;
        for (int i = 1; i < values.length; i++) {
            maxIndex = values[i] > values[maxIndex] ? i : maxIndex;
        }
        return maxIndex;
    }
}
