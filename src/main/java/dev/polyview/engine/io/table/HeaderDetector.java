package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.text.DelimiterDetector;
import dev.polyview.engine.io.text.NumberParser;
import dev.polyview.engine.io.text.TextRow;
import dev.polyview.engine.io.text.TimestampParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the column names and the start of the data in the leading rows of a text table or a worksheet. */
final class HeaderDetector {
    private static final Pattern UNIT = Pattern.compile(
            "(?i)|-|[(\\[].*[)\\]]|[mnuµμ]?[sgtv]|secs?|seconds|[cm]?m|deg|rad|dps|hz|n|%|°.*|\\w+/s.{0,4}");

    /**
     * The result of header detection.
     *
     * @param columnNames the column names, or an empty list if the table has none
     * @param lastLineNumber the line after which the data starts, or 0 if no line has to be skipped
     */
    record Header(List<String> columnNames, long lastLineNumber) {}

    private HeaderDetector() {}

    static Header detect(List<TextRow> headRows, boolean isCommaDelimited) {
        List<TextRow> rows = headRows.stream().filter(row -> !row.isComment()).toList();
        int startIndex = findDataStartIndex(rows);
        List<TextRow> dataRows = rows.subList(startIndex, rows.size());
        List<TextRow> precedingRows = rows.subList(0, startIndex);
        long lastLineNumber =
                precedingRows.isEmpty() ? 0 : precedingRows.getLast().lineNumber();
        Optional<TextRow> firstDataRow =
                dataRows.stream().filter(row -> !row.isEmpty()).findFirst();
        if (!precedingRows.isEmpty() && !DelimiterDetector.isDelimiterDeclaration(precedingRows.getLast())) {
            if (precedingRows.getLast().trimmedCellCount() > 1
                    || dataRows.stream().allMatch(row -> row.trimmedCellCount() <= 1)) {
                return new Header(extractColumnNames(precedingRows), lastLineNumber);
            }
            if (isCommaDelimited) {
                rejectAmbiguousDecimalCommas(precedingRows.getLast(), dataRows);
            }
            // Empty rows after a title are layout, not missing frames.
            lastLineNumber = firstDataRow.orElseThrow().lineNumber() - 1;
        }
        if (firstDataRow.isPresent() && hasDefaultColumnNames(firstDataRow.get())) {
            return new Header(
                    getTrimmedCells(firstDataRow.get()), firstDataRow.get().lineNumber());
        }
        return new Header(
                firstDataRow.map(row -> parseCommentHeader(headRows, row)).orElse(List.of()), lastLineNumber);
    }

    /**
     * Returns the index of the first data row, or the row count if there is none. Metadata rows such as "Rate,50" also
     * contain numbers, so the search starts at the row with the most values and proceeds backwards.
     */
    private static int findDataStartIndex(List<TextRow> rows) {
        long[] valueCounts =
                rows.stream().mapToLong(HeaderDetector::countValues).toArray();
        int densestRowIndex = 0;
        for (int rowIndex = 0; rowIndex < valueCounts.length; rowIndex++) {
            densestRowIndex = valueCounts[rowIndex] > valueCounts[densestRowIndex] ? rowIndex : densestRowIndex;
        }
        int startIndex = rows.isEmpty() || valueCounts[densestRowIndex] == 0 ? rows.size() : densestRowIndex;
        while (startIndex > 0 && isPossibleDataRow(rows.get(startIndex - 1))) {
            startIndex--;
        }
        return startIndex;
    }

    /** Counts the numeric, timestamp and missing-value cells of a possible data row; returns 0 for other rows. */
    private static long countValues(TextRow row) {
        return row.isEmpty() || !isPossibleDataRow(row)
                ? 0
                : row.cells().stream()
                        .filter(cell -> NumberParser.isMissing(cell) || isValue(cell))
                        .count();
    }

    private static boolean isPossibleDataRow(TextRow row) {
        return row.cells().stream().anyMatch(HeaderDetector::isValue)
                || row.cells().stream().allMatch(NumberParser::isMissing);
    }

    private static boolean isValue(String cell) {
        return NumberParser.isNumberLike(cell) || TimestampParser.isTimestampLike(cell);
    }

    /**
     * Returns the column names from the rows that precede the data. They are in the last row, unless that row contains
     * the units of the previous row, or repeats names under the group names of the previous row.
     */
    private static List<String> extractColumnNames(List<TextRow> precedingRows) {
        TextRow lastRow = precedingRows.getLast();
        TextRow previousRow = precedingRows.get(Math.max(0, precedingRows.size() - 2));
        long unitCount =
                lastRow.cells().stream().filter(UNIT.asMatchPredicate()).count();
        List<String> nonEmptyNames = getTrimmedCells(lastRow).stream()
                .filter(name -> !name.isEmpty())
                .toList();
        if (precedingRows.size() > 1
                && previousRow.trimmedCellCount() > 1
                && 2 * unitCount <= lastRow.cellCount()
                && nonEmptyNames.stream().distinct().count() < nonEmptyNames.size()) {
            return combineGroupedNames(previousRow, lastRow);
        }
        if (precedingRows.size() == 1
                || isPossibleDataRow(previousRow)
                || previousRow.trimmedCellCount() < lastRow.trimmedCellCount()
                || 2 * unitCount <= lastRow.cellCount()) {
            return getTrimmedCells(lastRow);
        }
        // The last row contains units. Only a timestamp column gets its unit appended, because ColumnRole parses the
        // unit from the name, and that name is not among the feature names.
        return IntStream.range(0, previousRow.trimmedCellCount())
                .mapToObj(columnIndex ->
                        ColumnRole.of(previousRow.getCell(columnIndex)).kind() == ColumnRole.Kind.TIME
                                ? previousRow.getCell(columnIndex) + " " + lastRow.getCell(columnIndex)
                                : previousRow.getCell(columnIndex))
                .toList();
    }

    /**
     * Combines a two-row header, in which pose trackers write x, y, x, y, ... below the joint names. An empty group
     * cell inherits the previous group name, because a merged cell stores its text only once.
     */
    private static List<String> combineGroupedNames(TextRow groupRow, TextRow nameRow) {
        List<String> names = new ArrayList<>();
        String groupName = "";
        for (int columnIndex = 0; columnIndex < nameRow.trimmedCellCount(); columnIndex++) {
            groupName = groupRow.getCell(columnIndex).isEmpty() ? groupName : groupRow.getCell(columnIndex);
            // DeepLabCut labels its header rows in the frame number column, and "coords" is the last label.
            names.add(
                    nameRow.getCell(columnIndex).equals("coords")
                            ? "frame"
                            : (groupName + " " + nameRow.getCell(columnIndex)).strip());
        }
        return names;
    }

    /**
     * Rejects a single header cell above rows such as "1,5". The cell can be a title above two columns, or the name of
     * one column with decimal commas.
     */
    private static void rejectAmbiguousDecimalCommas(TextRow titleRow, List<TextRow> dataRows) {
        if (titleRow.cellCount() == 1
                && dataRows.stream()
                        .allMatch(row -> String.join(";", row.cells()).matches("-?\\d+(;\\d+)?"))) {
            throw new BadInputException(
                    "line %d names one column, but the data rows may have two; name both, or use decimal points",
                    titleRow.lineNumber());
        }
    }

    /**
     * Returns whether {@code row} has pandas' default column names 0, 1, 2, ..., possibly with an index column or named
     * columns.
     */
    private static boolean hasDefaultColumnNames(TextRow row) {
        List<String> numbers =
                row.cells().stream().filter(HeaderDetector::isValue).toList();
        return ColumnRole.areDefaultNames(numbers)
                && numbers.size() >= (row.getCell(0).isEmpty() ? 1 : 2);
    }

    /**
     * Returns the column names in the comment directly before the data, where {@code numpy.savetxt} writes its header,
     * or an empty list if there is no such comment or it does not match the data's column count.
     */
    private static List<String> parseCommentHeader(List<TextRow> headRows, TextRow firstDataRow) {
        int dataRowIndex = headRows.indexOf(firstDataRow);
        if (dataRowIndex == 0 || !headRows.get(dataRowIndex - 1).isComment()) {
            return List.of();
        }
        List<String> names = new ArrayList<>(getTrimmedCells(headRows.get(dataRowIndex - 1)));
        names.set(0, names.getFirst().substring(1).strip());
        if (names.getFirst().isEmpty() && names.size() > firstDataRow.cellCount()) {
            names.removeFirst();
        }
        boolean matchesColumnCount =
                names.size() >= firstDataRow.trimmedCellCount() && names.size() <= firstDataRow.cellCount();
        return matchesColumnCount && names.stream().noneMatch(HeaderDetector::isValue) ? names : List.of();
    }

    private static List<String> getTrimmedCells(TextRow row) {
        return row.cells().subList(0, row.trimmedCellCount());
    }
}
