package dev.polyview.engine.io.array;

import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * An n-dimensional numeric array in a file, whose elements are read on demand.
 *
 * @param name the variable name, or the dotted path of a struct field; empty for a .npy file
 * @param fortranOrder true for column-major storage (first axis varies fastest), false for row-major storage
 * @param fromMatlab whether the source is a MAT-file, in which time is by convention the last axis and not the first
 * @param values opens an iterator over the elements in storage order, starting at the first. For a .npy file, it can be
 *     opened only once.
 */
public record LazyArray(
        String name, List<Long> shape, boolean fortranOrder, boolean fromMatlab, Supplier<DoubleSupplier> values) {
    /** Returns the number of elements, as a double so that an oversized shape in a header cannot overflow. */
    public double elementCount() {
        return shape.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    }

    public int axisCount() {
        return shape.size();
    }

    public int getAxisLength(int axis) {
        return Math.clamp(shape.get(axis), 0, Integer.MAX_VALUE);
    }

    /** Returns the distance in storage, in elements, between adjacent indices along {@code axis}. */
    public int getStride(int axis) {
        int stride = 1;
        for (int otherAxis = 0; otherAxis < axisCount(); otherAxis++) {
            stride *= (fortranOrder ? otherAxis < axis : otherAxis > axis) ? getAxisLength(otherAxis) : 1;
        }
        return stride;
    }
}
