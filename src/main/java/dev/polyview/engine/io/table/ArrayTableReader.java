package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.array.LazyArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * Reads a NumPy or MATLAB array as a table. The time axis indexes the rows, and the remaining axes are flattened into
 * columns in row-major order.
 */
final class ArrayTableReader {
    private static final int MAX_JOINT_COORDINATES = 4;

    private ArrayTableReader() {}

    static Table read(MediaFile file) {
        return ArrayFile.withOpenFile(file, arrayFile -> {
            LazyArray array = arrayFile.selectArray(file);
            DMatrixRMaj values = readMatrix(array, file.timeAxis());
            Optional<LazyArray> timestampArray = findTimestampArray(array, arrayFile, values.numRows);
            if (timestampArray.isEmpty()) {
                return ColumnClassifier.toTable(RawTable.of(List.of(), values));
            }
            Stream<String> defaultNames = IntStream.range(0, values.numCols).mapToObj(Integer::toString);
            DMatrixRMaj timestamps = DMatrixRMaj.wrap(values.numRows, 1, readElements(timestampArray.get()));
            return ColumnClassifier.toTable(RawTable.of(
                    Stream.concat(Stream.of(getSimpleName(timestampArray.get())), defaultNames)
                            .toList(),
                    CommonOps_DDRM.concatColumnsMulti(timestamps, values)));
        });
    }

    /**
     * Returns the array as a frames-by-columns matrix. If its shape fits frames by joints by coordinates, undetected
     * joints are set to NaN.
     */
    static DMatrixRMaj readMatrix(LazyArray array, @Nullable String timeAxis) {
        if (array.axisCount() == 0 || array.elementCount() == 0) {
            throw new BadInputException("the array has shape %s, so it contains no frames", array.shape());
        }
        double[] elements = readElements(array);
        int timeAxisIndex = AxisDetector.detectTableTimeAxis(array, timeAxis, elements);
        TableLimits.requireWithinLimits(
                array.getAxisLength(timeAxisIndex), elements.length / array.getAxisLength(timeAxisIndex));
        int[] featureAxes = IntStream.range(0, array.axisCount())
                .filter(axis -> axis != timeAxisIndex && array.getAxisLength(axis) > 1)
                .toArray();
        int[] columnOffsets = {0};
        for (int axis : featureAxes) {
            columnOffsets = Arrays.stream(columnOffsets)
                    .flatMap(offset ->
                            IntStream.range(0, array.getAxisLength(axis)).map(i -> offset + i * array.getStride(axis)))
                    .toArray();
        }
        DMatrixRMaj values = new DMatrixRMaj(array.getAxisLength(timeAxisIndex), columnOffsets.length);
        int frameStride = array.getStride(timeAxisIndex);
        for (int row = 0, cellIndex = 0; row < values.numRows; row++) {
            for (int offset : columnOffsets) {
                values.data[cellIndex++] = elements[row * frameStride + offset];
            }
        }
        if (featureAxes.length == 2
                && array.getAxisLength(featureAxes[0]) >= PoseColumns.MIN_JOINTS_WITHOUT_CONFIDENCE
                && array.getAxisLength(featureAxes[1]) <= MAX_JOINT_COORDINATES) {
            markMissingJoints(values.data, array.getAxisLength(featureAxes[1]));
        }
        return values;
    }

    /** Reads all elements in storage order. */
    private static double[] readElements(LazyArray array) {
        TableLimits.requireCellCountWithinLimit(array.elementCount());
        double[] elements = new double[(int) array.elementCount()];
        DoubleSupplier iterator = array.values().get();
        Arrays.setAll(elements, _ -> iterator.getAsDouble());
        return elements;
    }

    /** Sets a joint's coordinates to NaN if all are 0, which is how pose trackers report an undetected joint. */
    private static void markMissingJoints(double[] values, int coordinateCount) {
        for (int jointOffset = 0; jointOffset < values.length; jointOffset += coordinateCount) {
            if (Arrays.stream(values, jointOffset, jointOffset + coordinateCount)
                    .allMatch(value -> value == 0)) {
                Arrays.fill(values, jointOffset, jointOffset + coordinateCount, Double.NaN);
            }
        }
    }

    /** Finds another array in the file that is a vector of {@code frameCount} elements with a time-like name. */
    private static Optional<LazyArray> findTimestampArray(LazyArray array, ArrayFile arrayFile, int frameCount) {
        return arrayFile.arrays().stream()
                .filter(other -> !other.name().equals(array.name())
                        && other.elementCount() == frameCount
                        && other.shape().contains((long) frameCount))
                .filter(other -> getSimpleName(other).matches("(?i)t|ts|times")
                        || ColumnRole.of(getSimpleName(other)).kind() == ColumnRole.Kind.TIME)
                .findFirst();
    }

    /** Returns the last component of the array's dotted path. */
    private static String getSimpleName(LazyArray array) {
        return array.name().substring(array.name().lastIndexOf('.') + 1);
    }
}
