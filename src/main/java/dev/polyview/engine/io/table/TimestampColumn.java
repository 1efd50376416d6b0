package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * A table column that contains timestamps or frame numbers.
 *
 * @param ticksPerSecond the number of column units in one second, or empty for frame numbers
 */
record TimestampColumn(RawTable table, int columnIndex, TimestampStatistics statistics, OptionalDouble ticksPerSecond) {
    /**
     * Orders columns from least to most preferred. Seconds are preferred to frame numbers, then the column whose value
     * changes more often, then the larger maximum, which favours absolute over elapsed time.
     */
    static final Comparator<TimestampColumn> PREFERENCE_ORDER = Comparator.comparing(TimestampColumn::isInSeconds)
            .thenComparingLong(candidate -> candidate.statistics.countChanges())
            .thenComparingDouble(candidate -> candidate.statistics.findMaxValue() / candidate.ticksPerSecond.orElse(1));

    /** Returns the column as a timestamp column if its role or its values identify it as one. */
    static Optional<TimestampColumn> detect(RawTable table, int columnIndex, ColumnRole role) {
        boolean isText = table.isTextTimestamp().test(columnIndex);
        // Fast path for features: without a time-like name, a column qualifies only as Unix time, which its first value
        // can rule out.
        if (!isText
                && role.kind() == ColumnRole.Kind.FEATURE
                && table.streamFiniteValues(columnIndex).limit(1).noneMatch(TimestampStatistics::isPossibleEpochTime)) {
            return Optional.empty();
        }
        TimestampStatistics statistics =
                new TimestampStatistics(table.streamFiniteValues(columnIndex).toArray());
        if (isText) {
            return Optional.of(new TimestampColumn(table, columnIndex, statistics, OptionalDouble.of(1)));
        }
        boolean isMonotonic = statistics.isMostlyIncreasing()
                || statistics.isCoarseClock()
                || statistics.reversed().isUniformlyIncreasing();
        boolean isEpoch = isMonotonic && statistics.inferEpochTicksPerSecond().isPresent();
        OptionalDouble ticksPerSecond =
                role.ticksPerSecond().isPresent() ? role.ticksPerSecond() : statistics.inferTicksPerSecond();
        Optional<TimestampColumn> asTimestamps =
                Optional.of(new TimestampColumn(table, columnIndex, statistics, ticksPerSecond));
        Optional<TimestampColumn> asFrameNumbers =
                Optional.of(new TimestampColumn(table, columnIndex, statistics, OptionalDouble.empty()));
        return switch (role.kind()) {
            case POSSIBLE_LABEL -> Optional.empty();
            case TIME -> asTimestamps;
            case POSSIBLE_TIME -> isMonotonic ? asTimestamps : Optional.empty();
            case FRAME -> isEpoch ? asTimestamps : asFrameNumbers;
            case POSSIBLE_FRAME ->
                isEpoch
                        ? asTimestamps
                        : asFrameNumbers.filter(_ -> isMonotonic
                                && statistics.areIntegers()
                                && (statistics.hasMostlyUnitSteps()
                                        || statistics.reversed().hasMostlyUnitSteps()));
            case UNNAMED ->
                (isEpoch || !statistics.areIntegers() ? asTimestamps : asFrameNumbers)
                        .filter(_ -> isMonotonic && columnIndex == 0);
            case FEATURE -> asTimestamps.filter(_ -> isEpoch && statistics.countChanges() > 0);
        };
    }

    /** Returns an unnamed column as a timestamp column if it increases uniformly, or is a coarse Unix time. */
    static Optional<TimestampColumn> detectUnnamed(RawTable table, int columnIndex) {
        TimestampStatistics statistics =
                new TimestampStatistics(table.streamFiniteValues(columnIndex).toArray());
        return statistics.isUniformlyIncreasing()
                        || (statistics.isCoarseClock()
                                && statistics.inferEpochTicksPerSecond().isPresent())
                ? Optional.of(new TimestampColumn(table, columnIndex, statistics, statistics.inferTicksPerSecond()))
                : Optional.empty();
    }

    /**
     * Returns whether the column can order the frames. It cannot if it is empty, or constant over several rows like a
     * date column that accompanies a time-of-day column.
     */
    boolean isUsable() {
        return statistics.countChanges() > 0 || (table.values().numRows == 1 && table.hasValue(0, columnIndex));
    }

    /**
     * Returns the row indices in chronological order, reversing a table whose timestamps never increase. Empty rows
     * have no timestamp and are omitted.
     */
    int[] getChronologicalRowIndices() {
        int[] rowIndices = table.findNonEmptyRows();
        boolean isDescending = statistics.countIncreases() == 0;
        return IntStream.range(0, rowIndices.length)
                .map(i -> rowIndices[isDescending ? rowIndices.length - 1 - i : i])
                .toArray();
    }

    /** Returns the timestamps of the specified rows, and rejects missing or out-of-order values and long format. */
    FrameTimestamps toFrameTimestamps(int[] rowIndices, List<Integer> featureColumns) {
        double[] timestamps = new double[rowIndices.length];
        for (int frameIndex = 0; frameIndex < rowIndices.length; frameIndex++) {
            if (!table.hasValue(rowIndices[frameIndex], columnIndex)) {
                throw new BadInputException(
                        "%s: the timestamp is missing", table.describeLocation(rowIndices[frameIndex], columnIndex));
            }
            timestamps[frameIndex] = table.values().get(rowIndices[frameIndex], columnIndex);
            if (frameIndex > 0) {
                requireInOrder(timestamps[frameIndex - 1], timestamps[frameIndex], rowIndices[frameIndex]);
            }
        }
        if (!isInSeconds()) {
            return FrameTimestamps.ofFrameNumbers(timestamps);
        }
        double[] seconds = Arrays.stream(timestamps)
                .map(timestamp -> timestamp / ticksPerSecond.getAsDouble())
                .toArray();
        LongFormatDetector.rejectLongFormat(table, featureColumns, rowIndices, seconds);
        return FrameTimestamps.ofSeconds(seconds, detectNotation());
    }

    private FrameTimestamps.Notation detectNotation() {
        if (table.isTextTimestamp().test(columnIndex)) {
            return FrameTimestamps.Notation.DATE_TIME;
        }
        return statistics.inferEpochTicksPerSecond().isPresent()
                ? FrameTimestamps.Notation.UNIX_TIME
                : FrameTimestamps.Notation.OTHER;
    }

    private void requireInOrder(double previousTimestamp, double timestamp, int rowIndex) {
        if (timestamp < previousTimestamp) {
            throw new BadInputException(
                    "%s: the timestamp decreases from %s to %s; sort the rows, or use one file for each recording",
                    table.describeLocation(rowIndex, columnIndex),
                    formatDecimal(previousTimestamp),
                    formatDecimal(timestamp));
        }
        if (timestamp == previousTimestamp && !isInSeconds()) {
            throw new BadInputException(
                    "%s: duplicate frame number %s; each frame must be one row",
                    table.describeLocation(rowIndex, columnIndex), formatDecimal(timestamp));
        }
    }

    private boolean isInSeconds() {
        return ticksPerSecond.isPresent();
    }

    private static String formatDecimal(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
