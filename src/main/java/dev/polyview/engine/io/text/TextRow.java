package dev.polyview.engine.io.text;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One row of a text table or a worksheet.
 *
 * @param lineNumber the 1-based line on which the row starts
 * @param cells the cells, without leading and trailing whitespace
 */
public record TextRow(long lineNumber, List<String> cells) {
    /** Matches the leading # of a comment, but not of a spreadsheet error value such as #N/A or #DIV/0!. */
    private static final Pattern COMMENT = Pattern.compile("#(?!(?i:N/A)$|[A-Z/0]+[!?]$)");

    public int cellCount() {
        return cells.size();
    }

    /** Returns the number of cells, excluding the trailing empty cells that trailing delimiters produce. */
    public int trimmedCellCount() {
        int count = cellCount();
        while (count > 0 && cells.get(count - 1).isEmpty()) {
            count--;
        }
        return count;
    }

    public boolean isEmpty() {
        return trimmedCellCount() == 0;
    }

    public boolean isComment() {
        return getCell(0).startsWith("#") && COMMENT.matcher(getCell(0)).lookingAt();
    }

    /** Returns the cell at {@code columnIndex}, or "" if the row is shorter. */
    public String getCell(int columnIndex) {
        return columnIndex < cellCount() ? cells.get(columnIndex) : "";
    }
}
