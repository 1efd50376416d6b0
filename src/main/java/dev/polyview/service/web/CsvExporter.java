package dev.polyview.service.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes CSV that is safe from formula injection in spreadsheets. */
public final class CsvExporter {
    /** Excel needs this to detect UTF-8. */
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** In locales that separate by semicolons, a spreadsheet starts a cell after each one, even inside quotes. */
    private static final Pattern FORMULA_START = Pattern.compile("(^|;)(?=[\\s\"]*[-=+@\uFF1D\uFF0B\uFF0D\uFF20])");

    private CsvExporter() {}

    /** Writes null as an empty cell. */
    public static byte[] toCsv(List<String> header, Stream<List<@Nullable Object>> rows) {
        StringWriter text = new StringWriter().append(BYTE_ORDER_MARK);
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord(header);
            rows.forEach(row ->
                    csv.writeRecord(row.stream().map(CsvExporter::formatCell).toList()));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        return text.toString().getBytes(UTF_8);
    }

    private static String formatCell(@Nullable Object value) {
        return value instanceof String text
                ? FORMULA_START.matcher(text).replaceAll("$1'")
                : Objects.toString(value, "");
    }
}
