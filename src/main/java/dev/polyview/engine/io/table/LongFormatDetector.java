package dev.polyview.engine.io.table;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.math.Median;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Distinguishes a table in long format, with a row for each landmark or sensor, from a time series with a coarse clock.
 * Both have rows that share a timestamp. In long format, a row resembles the previous row of the same landmark more
 * than it resembles the row above it.
 */
final class LongFormatDetector {
    private static final int MAX_SAMPLE_ROWS = 10_000;

    /** The fraction of rows or runs that must support a property of an id column. */
    private static final double MIN_SUPPORT = 0.8;

    /** A clock with longer steps is too slow to be a tracker's frame rate. */
    private static final double MAX_FRAME_INTERVAL_SECONDS = 0.5;

    // The distance ratios below which a table is in long format. Without an id column, the evidence must be stronger.
    private static final double MAX_RATIO_WITH_ID = 2;
    private static final double MAX_RATIO_WITHOUT_ID = 0.25;

    private final RawTable table;
    private final List<Integer> featureColumns;
    private final int[] rowIndices;
    private final int[] boundaries;

    private LongFormatDetector(RawTable table, List<Integer> featureColumns, int[] rowIndices, int[] boundaries) {
        this.table = table;
        this.featureColumns = featureColumns;
        this.rowIndices = rowIndices;
        this.boundaries = boundaries;
    }

    /** Throws a {@link BadInputException} for long format. {@code seconds} has the timestamps of {@code rowIndices}. */
    static void rejectLongFormat(RawTable table, List<Integer> featureColumns, int[] rowIndices, double[] seconds) {
        double[] sample = Arrays.copyOf(seconds, Math.min(seconds.length, MAX_SAMPLE_ROWS));
        int[] boundaries = TiedTimestamps.findRunBoundaries(sample);
        int runCount = boundaries.length - 1;
        // Each frame of a long table has at least two rows.
        if (runCount < 2 || runCount > sample.length * 2 / 3) {
            return;
        }
        LongFormatDetector detector =
                new LongFormatDetector(table, featureColumns, Arrays.copyOf(rowIndices, sample.length), boundaries);
        OptionalInt idColumn = featureColumns.stream()
                .mapToInt(Integer::intValue)
                .filter(detector::isIdColumn)
                .findFirst();
        if (idColumn.isPresent()
                || (TiedTimestamps.computeMedianStep(sample, boundaries) < MAX_FRAME_INTERVAL_SECONDS
                        && detector.computeDistanceRatio(detector.computeIndicesInRun(), -1) < MAX_RATIO_WITHOUT_ID)) {
            throw new BadInputException(
                    "the table has several rows for each timestamp, one for each %s; pivot it to one row for each frame",
                    idColumn.isPresent()
                            ? "value of " + RawTable.describeColumn(table.columnNames(), idColumn.getAsInt())
                            : "landmark or sensor");
        }
    }

    /** An id is an integer that changes from row to row, and restarts at each new timestamp. */
    private boolean isIdColumn(int columnIndex) {
        double[] ids = readColumn(columnIndex);
        long changeCount =
                IntStream.range(1, ids.length).filter(i -> ids[i] != ids[i - 1]).count();
        int runCount = boundaries.length - 1;
        double firstId = Median.of(Arrays.stream(boundaries, 0, runCount).mapToDouble(row -> ids[row]));
        long restartCount = Arrays.stream(boundaries, 0, runCount)
                .filter(row -> ids[row] == firstId)
                .count();
        return changeCount >= MIN_SUPPORT * (ids.length - 1)
                && restartCount >= MIN_SUPPORT * runCount
                && Arrays.stream(ids).allMatch(id -> id == Math.rint(id))
                && Arrays.stream(ids).distinct().count() <= ids.length / 2
                && computeDistanceRatio(ids, columnIndex) < MAX_RATIO_WITH_ID;
    }

    /**
     * Returns the median, over the features, of the squared distance to the previous row with the same id divided by
     * the squared distance to the row above. Returns NaN if no feature varies.
     */
    private double computeDistanceRatio(double[] ids, int idColumn) {
        Map<Double, Integer> lastRowById = new HashMap<>();
        int[] previousRows = new int[ids.length];
        Arrays.setAll(previousRows, row -> requireNonNullElse(lastRowById.put(ids[row], row), -1));
        return Median.of(featureColumns.stream()
                .filter(columnIndex -> columnIndex != idColumn)
                .mapToDouble(columnIndex -> {
                    double[] values = readColumn(columnIndex);
                    double sameIdDistance = 0;
                    double adjacentDistance = 0;
                    for (int row = 0; row < values.length; row++) {
                        if (previousRows[row] >= 0
                                && Double.isFinite(values[row] + values[row - 1] + values[previousRows[row]])) {
                            sameIdDistance += Math.pow(values[row] - values[previousRows[row]], 2);
                            adjacentDistance += Math.pow(values[row] - values[row - 1], 2);
                        }
                    }
                    return sameIdDistance / adjacentDistance;
                })
                .filter(Double::isFinite));
    }

    private double[] computeIndicesInRun() {
        return IntStream.range(1, boundaries.length)
                .flatMap(run -> IntStream.range(0, boundaries[run] - boundaries[run - 1]))
                .asDoubleStream()
                .toArray();
    }

    private double[] readColumn(int columnIndex) {
        return Arrays.stream(rowIndices)
                .mapToDouble(rowIndex -> table.values().get(rowIndex, columnIndex))
                .toArray();
    }
}
