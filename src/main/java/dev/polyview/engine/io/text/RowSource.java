package dev.polyview.engine.io.text;

import dev.polyview.engine.io.MediaFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A source of text rows from a CSV file or a worksheet. Each read starts again at the first row. */
public interface RowSource {
    int MAX_HEAD_ROWS = 200;
    int MAX_HEAD_CELLS = 200_000;

    /** Returns the selected worksheet of an .xlsx file, or otherwise a CSV source with a detected delimiter. */
    static RowSource of(MediaFile file) throws IOException {
        return file.hasExtension("xlsx") ? XlsxRowSource.of(file) : DelimiterDetector.detect(file.path());
    }

    /** Passes each row to {@code visitor} until it returns false or the rows end. */
    void readWhile(Predicate<TextRow> visitor) throws IOException;

    /** Returns whether the delimiter is a comma, in which case a decimal comma splits a number into two cells. */
    boolean isCommaDelimited();

    /**
     * Returns a sample of leading rows that is large enough to include data after any titles and comments. Reading
     * stops at {@link #MAX_HEAD_ROWS} rows or {@link #MAX_HEAD_CELLS} cells.
     */
    default List<TextRow> readHead() throws IOException {
        List<TextRow> rows = new ArrayList<>();
        readWhile(row -> {
            rows.add(row);
            return rows.size() < MAX_HEAD_ROWS
                    && rows.stream().mapToInt(TextRow::cellCount).sum() < MAX_HEAD_CELLS;
        });
        return rows;
    }

    default void forEachRowAfter(long lineNumber, Consumer<TextRow> action) throws IOException {
        readWhile(row -> {
            if (row.lineNumber() > lineNumber) {
                action.accept(row);
            }
            return true;
        });
    }
}
