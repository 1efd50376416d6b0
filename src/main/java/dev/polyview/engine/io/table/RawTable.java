package dev.polyview.engine.io.table;

import dev.polyview.engine.io.MessageText;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * A parsed table with all of its columns, before timestamps are separated from features.
 *
 * @param columnNames the column names, or an empty list if the file has no header
 * @param isTextTimestamp tests whether the column at an index had textual timestamps, which were converted to seconds
 * @param rowLocation maps a row index to its location in the file for error messages, such as "line 7"
 */
public record RawTable(
        List<String> columnNames, DMatrixRMaj values, IntPredicate isTextTimestamp, IntFunction<String> rowLocation) {
    static RawTable of(List<String> columnNames, DMatrixRMaj values) {
        return new RawTable(columnNames, values, _ -> false, rowIndex -> "row " + (rowIndex + 1));
    }

    static String describeColumn(List<String> columnNames, int columnIndex) {
        return "column "
                + (columnNames.isEmpty() || columnNames.get(columnIndex).isEmpty()
                        ? columnIndex + 1
                        : MessageText.quote(columnNames.get(columnIndex)));
    }

    String describeLocation(int rowIndex, int columnIndex) {
        return rowLocation.apply(rowIndex) + ", " + describeColumn(columnNames, columnIndex);
    }

    /** Returns the indices of the rows that contain at least one finite value. */
    int[] findNonEmptyRows() {
        return IntStream.range(0, values.numRows)
                .filter(rowIndex ->
                        IntStream.range(0, values.numCols).anyMatch(columnIndex -> hasValue(rowIndex, columnIndex)))
                .toArray();
    }

    boolean isEmptyColumn(int columnIndex) {
        return IntStream.range(0, values.numRows).noneMatch(rowIndex -> hasValue(rowIndex, columnIndex));
    }

    boolean hasValue(int rowIndex, int columnIndex) {
        return Double.isFinite(values.get(rowIndex, columnIndex));
    }

    DoubleStream streamFiniteValues(int columnIndex) {
        return IntStream.range(0, values.numRows)
                .mapToDouble(rowIndex -> values.get(rowIndex, columnIndex))
                .filter(Double::isFinite);
    }
}
