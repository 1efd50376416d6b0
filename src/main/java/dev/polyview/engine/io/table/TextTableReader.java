package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.text.NumberParser;
import dev.polyview.engine.io.text.RowSource;
import dev.polyview.engine.io.text.TextRow;
import dev.polyview.engine.io.text.TimestampParser;
import dev.polyview.engine.io.text.XlsxRowSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/** Parses the rows of a text table or a worksheet into a {@link RawTable}, holding the text of one row at a time. */
final class TextTableReader {
    private final List<String> columnNames;

    /** True for worksheets, which omit trailing empty cells. */
    private final boolean allowsShortRows;

    private final Map<Integer, TimestampParser> timestampParserByColumn = new HashMap<>();
    private final NumberParser numberParser = new NumberParser();

    /** The columns with a label's name, which may contain any text. */
    private final BitSet labelColumns = new BitSet();

    private final BitSet numericColumns = new BitSet();
    private final BitSet textTimestampColumns = new BitSet();

    private double[] values = new double[0];
    private long[] lineNumbers = new long[0];

    /** The row stride of {@link #values}. */
    private int columnCount;

    /** The column count without trailing empty columns. */
    private int trimmedColumnCount;

    private int rowCount;

    /** The row count without trailing empty rows. */
    private int trimmedRowCount;

    /** A row with too few cells, whose error has not been reported yet. */
    private @Nullable TextRow shortRow;

    TextTableReader(List<String> columnNames, boolean allowsShortRows) {
        this.allowsShortRows = allowsShortRows;
        this.columnNames = columnNames;
        columnCount = columnNames.size();
        trimmedColumnCount = columnCount;
        for (int columnIndex = 0; columnIndex < columnCount; columnIndex++) {
            labelColumns.set(columnIndex, ColumnRole.isLabelName(columnNames.get(columnIndex)));
        }
    }

    static RawTable read(RowSource source) throws IOException {
        HeaderDetector.Header header = HeaderDetector.detect(source.readHead(), source.isCommaDelimited());
        TextTableReader reader = new TextTableReader(header.columnNames(), source instanceof XlsxRowSource);
        source.forEachRowAfter(header.lastLineNumber(), reader::addRow);
        return reader.buildTable();
    }

    /**
     * Parses one row of an endless table, and retains none. Returns empty for a comment, an empty row, and a short row,
     * whose error is thrown by the next call.
     */
    Optional<double[]> parseRow(TextRow row) {
        rowCount = 0;
        trimmedRowCount = 0;
        addRow(row);
        return trimmedRowCount == 0 || shortRow != null
                ? Optional.empty()
                : Optional.of(Arrays.copyOf(values, trimmedColumnCount));
    }

    void addRow(TextRow row) {
        if (row.isComment()) {
            return;
        }
        if (columnCount == 0) {
            columnCount = row.cellCount();
        }
        if (!row.isEmpty()) {
            checkCellCount(row);
            trimmedRowCount = rowCount + 1;
        }
        ensureCapacity();
        for (int columnIndex = 0; columnIndex < columnCount; columnIndex++) {
            values[rowCount * columnCount + columnIndex] = labelColumns.get(columnIndex)
                    ? NumberParser.parseOrNaN(row.getCell(columnIndex))
                    : parseCell(row, columnIndex);
        }
        lineNumbers[rowCount++] = row.lineNumber();
    }

    /**
     * Checks the cell count of {@code row}. The error for a short row is deferred to the next row or the end of the
     * file, because a short last row indicates a truncated file.
     */
    private void checkCellCount(TextRow row) {
        if (shortRow != null) {
            throw createCellCountException(shortRow, shortRow.cellCount());
        }
        if (row.trimmedCellCount() > columnCount) {
            throw createCellCountException(row, row.trimmedCellCount());
        }
        if (row.cellCount() < trimmedColumnCount && !allowsShortRows) {
            shortRow = row;
        }
        trimmedColumnCount = Math.max(trimmedColumnCount, row.trimmedCellCount());
    }

    private BadInputException createCellCountException(TextRow row, int cellCount) {
        return new BadInputException(
                "line %d has %s, but %s %d",
                row.lineNumber(),
                cellCount == 1 ? "1 cell" : cellCount + " cells",
                columnNames.isEmpty() ? "the preceding rows have" : "the header has",
                trimmedColumnCount);
    }

    private void ensureCapacity() {
        TableLimits.requireWithinLimits(rowCount + 1L, columnCount);
        if (rowCount == lineNumbers.length) {
            int rowCapacity = Math.min(2 * rowCount + 16, TableLimits.MAX_CELLS / columnCount);
            lineNumbers = Arrays.copyOf(lineNumbers, rowCapacity);
            values = Arrays.copyOf(values, rowCapacity * columnCount);
        }
    }

    /** Parses one cell. The first non-missing cell of a column determines whether it holds numbers or timestamps. */
    private double parseCell(TextRow row, int columnIndex) {
        String cell = row.getCell(columnIndex);
        if (!textTimestampColumns.get(columnIndex)) {
            double value = numberParser.parse(cell, () -> describeLocation(row, columnIndex));
            if (!Double.isNaN(value)) {
                numericColumns.set(columnIndex);
                return value;
            }
        }
        if (NumberParser.isMissing(cell) || isTruncatedCell(row, columnIndex)) {
            return Double.NaN;
        }
        if (!textTimestampColumns.get(columnIndex)
                && (numericColumns.get(columnIndex) || !TimestampParser.isTimestampLike(cell))) {
            throw new BadInputException("%s: %s", describeLocation(row, columnIndex), NumberParser.describeError(cell));
        }
        textTimestampColumns.set(columnIndex);
        double seconds = timestampParserByColumn
                .computeIfAbsent(columnIndex, _ -> new TimestampParser())
                .parseNext(cell);
        if (Double.isNaN(seconds) && !TimestampParser.isDateOnly(cell)) {
            throw new BadInputException(
                    "%s: %s", describeLocation(row, columnIndex), TimestampParser.describeError(cell));
        }
        return seconds;
    }

    /** Returns whether the cell is the last of a short row, and so may be incomplete. */
    private boolean isTruncatedCell(TextRow row, int columnIndex) {
        return shortRow != null && columnIndex == row.cellCount() - 1;
    }

    private String describeLocation(TextRow row, int columnIndex) {
        return "line " + row.lineNumber() + ", " + RawTable.describeColumn(columnNames, columnIndex);
    }

    RawTable buildTable() {
        if (shortRow != null) {
            throw createCellCountException(shortRow, shortRow.cellCount())
                    .withLocation("the file appears to be truncated");
        }
        if (trimmedRowCount == 0) {
            throw new BadInputException(
                    "the file %s", columnNames.isEmpty() ? "is empty" : "has a header but no numeric rows");
        }
        numberParser.findAmbiguity().ifPresent(message -> {
            throw new BadInputException("%s", message);
        });
        // Trailing empty rows and columns, which spreadsheets export, are removed.
        DMatrixRMaj matrix = DMatrixRMaj.wrap(trimmedRowCount, columnCount, values);
        if (trimmedColumnCount < columnCount) {
            matrix = CommonOps_DDRM.extract(matrix, 0, trimmedRowCount, 0, trimmedColumnCount);
        }
        return new RawTable(
                columnNames, matrix, textTimestampColumns::get, rowIndex -> "line " + lineNumbers[rowIndex]);
    }
}
