package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * Classifies the columns of a {@link RawTable} as timestamps, features or ignored, and builds a {@link Table} from the
 * features and the best timestamp column.
 */
final class ColumnClassifier {
    private static final ColumnRole ROLE_WITHOUT_HEADER =
            new ColumnRole(ColumnRole.Kind.FEATURE, OptionalDouble.empty());

    /**
     * The result of classification.
     *
     * @param featureNames the names of the features, or an empty list if they have none
     * @param timestampColumn the best column of timestamps or frame numbers
     */
    record Layout(List<String> featureNames, List<Integer> featureColumns, Optional<TimestampColumn> timestampColumn) {}

    private final RawTable rawTable;
    private final List<TimestampColumn> timestampColumns = new ArrayList<>();
    private final List<Integer> featureColumns = new ArrayList<>();
    private final List<String> labelColumnNames = new ArrayList<>();

    private ColumnClassifier(RawTable rawTable) {
        this.rawTable = rawTable;
    }

    static Table toTable(RawTable rawTable) {
        return classifyColumns(rawTable).buildTable();
    }

    static Layout detectLayout(RawTable rawTable) {
        return classifyColumns(rawTable).buildLayout();
    }

    private static ColumnClassifier classifyColumns(RawTable rawTable) {
        if (!rawTable.columnNames().isEmpty() && rawTable.columnNames().size() != rawTable.values().numCols) {
            throw new BadInputException(
                    "the table has %d column names, but each frame has %d values",
                    rawTable.columnNames().size(), rawTable.values().numCols);
        }
        ColumnRole.requireDistinctNames(rawTable.columnNames());
        ColumnClassifier classifier = new ColumnClassifier(rawTable);
        Set<Integer> confidenceColumns = PoseColumns.markMissingJoints(rawTable);
        IntStream.range(0, rawTable.values().numCols)
                .filter(columnIndex -> !confidenceColumns.contains(columnIndex))
                .forEach(classifier::classifyColumn);
        return classifier;
    }

    private void classifyColumn(int columnIndex) {
        ColumnRole role = rawTable.columnNames().isEmpty()
                ? ROLE_WITHOUT_HEADER
                : ColumnRole.of(rawTable.columnNames().get(columnIndex));
        Optional<TimestampColumn> timestampColumn = TimestampColumn.detect(rawTable, columnIndex, role);
        if (timestampColumn.isPresent()) {
            timestampColumns.add(timestampColumn.get());
        } else if (role.kind() == ColumnRole.Kind.UNNAMED) {
            // An unnamed column is ignored if it is empty, or if it is the first column, which is then a row index that
            // was shuffled or restarted.
            if (columnIndex > 0 && !rawTable.isEmptyColumn(columnIndex)) {
                throw new BadInputException("column %d has values but no name", columnIndex + 1);
            }
        } else if (role.kind() == ColumnRole.Kind.POSSIBLE_LABEL
                && !new TimestampStatistics(
                                rawTable.streamFiniteValues(columnIndex).toArray())
                        .isSignal()) {
            labelColumnNames.add(rawTable.columnNames().get(columnIndex));
        } else {
            featureColumns.add(columnIndex);
        }
    }

    private Layout buildLayout() {
        List<String> names = getFeatureNames();
        // Without feature names, the first feature can be a timestamp column. It must be column 0, unless the header
        // has pandas' default names, in which case it can follow the index column.
        if (names.isEmpty()
                && featureColumns.size() > 1
                && (featureColumns.getFirst() == 0 || !rawTable.columnNames().isEmpty())) {
            TimestampColumn.detectUnnamed(rawTable, featureColumns.getFirst()).ifPresent(timestampColumn -> {
                timestampColumns.add(timestampColumn);
                featureColumns.removeFirst();
            });
        }
        if (featureColumns.isEmpty()) {
            throw new BadInputException("the table has no feature columns, only timestamps, frame numbers or labels");
        }
        return new Layout(
                names,
                featureColumns,
                timestampColumns.stream().filter(TimestampColumn::isUsable).max(TimestampColumn.PREFERENCE_ORDER));
    }

    private Table buildTable() {
        Layout layout = buildLayout();
        if (featureColumns.stream().allMatch(rawTable::isEmptyColumn)) {
            throw new BadInputException("the table contains no numbers: all values are missing");
        }
        Optional<TimestampColumn> bestColumn = layout.timestampColumn;
        int[] rowIndices = bestColumn
                .map(TimestampColumn::getChronologicalRowIndices)
                .orElseGet(() -> IntStream.range(0, rawTable.values().numRows).toArray());
        FrameTimestamps timestamps = bestColumn
                .map(candidate -> candidate.toFrameTimestamps(rowIndices, featureColumns))
                .orElseGet(() -> FrameTimestamps.ofFrameCount(rowIndices.length));
        return new Table(layout.featureNames, extractFeatureValues(rowIndices), timestamps, labelColumnNames);
    }

    /** Returns the feature names, or an empty list if there is no header or the names are pandas' defaults. */
    private List<String> getFeatureNames() {
        List<String> names = rawTable.columnNames().isEmpty()
                ? List.of()
                : featureColumns.stream().map(rawTable.columnNames()::get).toList();
        return ColumnRole.areDefaultNames(names) ? List.of() : names;
    }

    private DMatrixRMaj extractFeatureValues(int[] rowIndices) {
        DMatrixRMaj values = new DMatrixRMaj(rowIndices.length, featureColumns.size());
        int cellIndex = 0;
        for (int rowIndex : rowIndices) {
            for (int columnIndex : featureColumns) {
                double value = rawTable.hasValue(rowIndex, columnIndex)
                        ? rawTable.values().get(rowIndex, columnIndex)
                        : Double.NaN;
                if (Math.abs(value) > TableLimits.MAX_MAGNITUDE) {
                    throw new BadInputException(
                            "%s: feature value %s exceeds the maximum magnitude of %.0e; use NaN for a missing value",
                            rawTable.describeLocation(rowIndex, columnIndex), value, TableLimits.MAX_MAGNITUDE);
                }
                values.set(cellIndex++, value);
            }
        }
        return values;
    }
}
