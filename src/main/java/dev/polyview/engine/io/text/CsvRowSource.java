package dev.polyview.engine.io.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;

/**
 * Reads delimited text as rows of trimmed cells, skipping blank lines.
 *
 * @param content opens the text from its start
 * @param lineOffset the number of lines of the input that precede the text
 */
public record CsvRowSource(IOSupplier<InputStream> content, char delimiter, long lineOffset) implements RowSource {
    /** The character that the decoder substitutes for malformed input. */
    private static final char REPLACEMENT_CHARACTER = '\uFFFD';

    public CsvRowSource(IOSupplier<InputStream> content, char delimiter) {
        this(content, delimiter, 0);
    }

    @Override
    public boolean isCommaDelimited() {
        return delimiter == ',';
    }

    @Override
    public void readWhile(Predicate<TextRow> visitor) throws IOException {
        try (CsvReader<CsvRecord> records = CsvReader.builder()
                .fieldSeparator(delimiter)
                .detectBomHeader(true)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(CsvRecordHandler.of(handler -> handler.maxFields(MAX_HEAD_CELLS)), content.get())) {
            for (CsvRecord record : records) {
                TextRow row = toRow(record);
                if (!isBlankLine(record, row) && !visitor.test(row)) {
                    return;
                }
            }
        } catch (CsvParseException exception) {
            throw new BadInputException(
                    "the file is not well-formed CSV: %s",
                    String.valueOf(Objects.requireNonNullElse(exception.getCause(), exception)
                            .getMessage()));
        }
    }

    /** A line with only {@code ""} is not blank: it denotes a missing value in a single-column table. */
    private static boolean isBlankLine(CsvRecord record, TextRow row) {
        return row.cellCount() <= 1 && row.isEmpty() && !record.getFields().equals(List.of(""));
    }

    private TextRow toRow(CsvRecord record) {
        long lineNumber = lineOffset + record.getStartingLineNumber();
        List<String> cells = new ArrayList<>(record.getFieldCount());
        for (int columnIndex = 0; columnIndex < record.getFieldCount(); columnIndex++) {
            String field = record.getField(columnIndex);
            requireText(field, lineNumber);
            // Consecutive spaces count as one delimiter.
            if (delimiter != ' ' || !field.isEmpty()) {
                cells.add(stripPadding(field));
            }
        }
        return new TextRow(lineNumber, cells);
    }

    private static void requireText(String field, long lineNumber) {
        if (field.indexOf('\0') >= 0) {
            throw new BadInputException("line %d contains binary data; save the file as CSV in UTF-8", lineNumber);
        }
        if (field.indexOf(REPLACEMENT_CHARACTER) >= 0) {
            throw new BadInputException("line %d is not valid UTF-8 text; save the file as CSV in UTF-8", lineNumber);
        }
    }

    /** Removes leading and trailing whitespace. Unlike {@link String#strip}, this includes no-break spaces. */
    static String stripPadding(String field) {
        int start = 0;
        int end = field.length();
        while (start < end && isPadding(field.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(field.charAt(end - 1))) {
            end--;
        }
        return field.substring(start, end);
    }

    private static boolean isPadding(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }
}
