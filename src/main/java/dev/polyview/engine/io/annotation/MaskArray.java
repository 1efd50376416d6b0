package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.array.LazyArray;
import java.util.BitSet;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * An array of binary masks, packed at one bit per value.
 *
 * @param layout the name, shape and element order of the array
 * @param foreground the set bits are the person's pixels, in the element order of {@code layout}
 */
record MaskArray(LazyArray layout, BitSet foreground) {
    static final int AXIS_COUNT = 3;
    static final int MAX_VALUES = 1_000_000_000;
    private static final double UNIT_RANGE_THRESHOLD = 0.5;
    private static final double BYTE_RANGE_THRESHOLD = 127.5;

    /**
     * Binarises {@code array}. The threshold is 127.5 if any value exceeds it, and otherwise 0.5. NaN is background.
     */
    static MaskArray of(LazyArray array) {
        if (array.elementCount() == 0) {
            throw new BadInputException(
                    "the array has shape %s, but masks require three axes of non-zero length", array.shape());
        }
        int valueCount = (int) array.elementCount();
        DoubleSupplier values = array.values().get();
        BitSet foreground = new BitSet(valueCount);
        double threshold = UNIT_RANGE_THRESHOLD;
        for (int i = 0; i < valueCount; i++) {
            double value = values.getAsDouble();
            if (value > threshold) {
                if (value > BYTE_RANGE_THRESHOLD && threshold < BYTE_RANGE_THRESHOLD) {
                    threshold = BYTE_RANGE_THRESHOLD;
                    foreground.clear();
                }
                foreground.set(i);
            }
        }
        // The result is cached, so it must not reference the source array's supplier, which retains the file's data.
        Supplier<DoubleSupplier> binaryValues = () -> IntStream.range(0, valueCount)
                .mapToDouble(index -> foreground.get(index) ? 1 : 0)
                .iterator()::nextDouble;
        return new MaskArray(
                new LazyArray(array.name(), array.shape(), array.fortranOrder(), array.fromMatlab(), binaryValues),
                foreground);
    }
}
