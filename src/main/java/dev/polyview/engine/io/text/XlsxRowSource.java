package dev.polyview.engine.io.text;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.BoundedZip;
import dev.polyview.engine.io.EntrySelector;
import dev.polyview.engine.io.FileSignature;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.io.array.ArrayFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.io.function.IOFunction;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * Reads one worksheet of an Excel workbook as text rows. Numbers keep their full precision regardless of the display
 * format, and dates and times are formatted as ISO 8601.
 */
public record XlsxRowSource(Path path, String sheetName) implements RowSource {
    private static final long MAX_WORKSHEET_BYTES = 1L << 30;

    /** The limit for parts other than worksheets. It is lower because shared strings and styles are held in memory. */
    private static final long MAX_OTHER_PART_BYTES = 64 << 20;

    /** Matches quoted text, escapes and bracketed sections other than elapsed time ([h]) in a number format. */
    private static final Pattern FORMAT_LITERALS = Pattern.compile("\"[^\"]*\"|\\\\.|\\[(?![hms]+])[^]]*]");

    /** Matches a format that has a date or time code, and no digit placeholder except those of fractional seconds. */
    private static final Pattern DATE_FORMAT = Pattern.compile("(?i)(?=.*[dyhms])[^0#?]*+((?<=s]?[.,])0++[^0#?]*+)*+");

    private static final DateTimeFormatter ISO_DATE_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);
    private static final double MILLIS_PER_DAY = 86_400_000;

    /**
     * Returns the sheet that {@link MediaFile#entryName()} names. Without a name, returns the only visible sheet, or
     * the only visible sheet that contains a table (at least two rows with at least two columns).
     */
    static XlsxRowSource of(MediaFile file) throws IOException {
        FileSignature.ZIP.rejectMismatch(file.path());
        requireWithinLimits(file.path());
        List<XlsxRowSource> sheets = withWorkbook(
                file.path(),
                workbook -> workbook.getSheets()
                        .filter(sheet -> file.entryName() != null || sheet.getVisibility() == SheetVisibility.VISIBLE)
                        .map(sheet -> new XlsxRowSource(file.path(), sheet.getName()))
                        .toList());
        if (file.entryName() != null) {
            return EntrySelector.selectByName(file.entryName(), "sheet", sheets, XlsxRowSource::sheetName);
        }
        List<XlsxRowSource> sheetsWithTables = new ArrayList<>();
        for (XlsxRowSource sheet : sheets) {
            if (sheets.size() == 1
                    || sheet.readHead().stream()
                                    .filter(row -> row.trimmedCellCount() > 1)
                                    .count()
                            > 1) {
                sheetsWithTables.add(sheet);
            }
        }
        if (sheetsWithTables.isEmpty()) {
            throw new BadInputException(
                    "no visible sheet of the workbook has two or more rows and columns; append #NAME to the file name to select a sheet");
        }
        if (sheetsWithTables.size() > 1) {
            throw new BadInputException(
                    "the workbook contains several sheets; append #NAME to the file name, where NAME is one of %s",
                    EntrySelector.formatNames(sheets, XlsxRowSource::sheetName));
        }
        return sheetsWithTables.getFirst();
    }

    private static void requireWithinLimits(Path file) throws IOException {
        try (BoundedZip zip = BoundedZip.open(file, ArrayFile.MAX_ARRAYS)) {
            for (ZipArchiveEntry part : zip.fileEntries()) {
                long maxBytes = part.getName().contains("worksheets/") ? MAX_WORKSHEET_BYTES : MAX_OTHER_PART_BYTES;
                if (part.getSize() > maxBytes) {
                    throw new BadInputException(
                            "the uncompressed size of workbook part %s exceeds the maximum of %d MB",
                            MessageText.quote(part.getName()), maxBytes >> 20);
                }
                // fastexcel verifies neither an entry's declared size nor its CRC-32, so BoundedZip does so here.
                try (InputStream in = zip.openEntry(part)) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
            }
        }
    }

    @Override
    public boolean isCommaDelimited() {
        return false;
    }

    @Override
    public void readWhile(Predicate<TextRow> visitor) {
        withWorkbook(path, workbook -> {
            try (Stream<Row> rows = workbook.findSheet(sheetName).orElseThrow().openStream()) {
                return rows.filter(row -> row.getPhysicalCellCount() > 0)
                        .map(XlsxRowSource::toTextRow)
                        .allMatch(visitor);
            }
        });
    }

    private static TextRow toTextRow(Row row) {
        return new TextRow(
                row.getRowNum(), row.stream().map(XlsxRowSource::formatCell).toList());
    }

    private static String formatCell(@Nullable Cell cell) {
        if (cell == null || cell.getValue() == null) {
            return "";
        }
        if (!(cell.getValue() instanceof BigDecimal number)) {
            return cell.getValue() instanceof Boolean booleanValue
                    ? (booleanValue ? "1" : "0")
                    : CsvRowSource.stripPadding(cell.getValue().toString());
        }
        String format = FORMAT_LITERALS
                .matcher(requireNonNullElse(cell.getDataFormatString(), ""))
                .replaceAll("");
        if (!DATE_FORMAT.matcher(format).matches()
                && !(format.isEmpty() && isLocalizedDateFormat(requireNonNullElse(cell.getDataFormatId(), 0)))) {
            // The plain form of a number with a huge exponent would be arbitrarily long.
            return Math.abs(number.scale()) < 400 ? number.stripTrailingZeros().toPlainString() : number.toString();
        }
        // Excel stores a date as days since 1899-12-30, and a time without a date as a fraction of day 0.
        Duration sinceExcelEpoch = Duration.ofMillis(Math.round(number.doubleValue() * MILLIS_PER_DAY));
        String text =
                ISO_DATE_TIME.format(LocalDate.of(1899, 12, 30).atStartOfDay().plus(sinceExcelEpoch));
        int timeSeparatorIndex = text.indexOf('T');
        return sinceExcelEpoch.toDays() == 0
                ? text.substring(timeSeparatorIndex + 1)
                : format.contains(":") || number.scale() > 0 ? text : text.substring(0, timeSeparatorIndex);
    }

    private static <R> R withWorkbook(Path path, IOFunction<ReadableWorkbook, R> action) {
        try (ReadableWorkbook workbook = new ReadableWorkbook(path.toFile(), new ReadingOptions(true, false))) {
            return action.apply(workbook);
        } catch (BadInputException inputException) {
            throw inputException;
        } catch (IOException | RuntimeException _) {
            throw new BadInputException("the file is not an Excel workbook, or is corrupt");
        }
    }

    /** Tests for the built-in East Asian and Thai date formats, for which a workbook stores only the id. */
    private static boolean isLocalizedDateFormat(int id) {
        return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    }
}
