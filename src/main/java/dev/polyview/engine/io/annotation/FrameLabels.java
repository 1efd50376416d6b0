package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.table.TableLimits;
import dev.polyview.engine.io.table.TableReader;
import dev.polyview.engine.io.text.CsvRowSource;
import dev.polyview.engine.io.text.NumberParser;
import dev.polyview.engine.io.text.RowSource;
import dev.polyview.engine.io.text.TextRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/** The run-length encoded labels of the frames of a long recording. */
public record FrameLabels(int frameCount, List<Run> runs) {
    private static final Pattern LABEL_COLUMN_NAME =
            Pattern.compile("(?i)(label|class|activity|action|gesture)s?[ _]?(id|name)?");
    private static final Pattern SCIENTIFIC_NOTATION = Pattern.compile("-?\\d{1,9}\\.\\d{1,30}e\\+0\\d");

    /**
     * Consecutive frames with the same label.
     *
     * @param label the label, or the empty string for unlabelled frames
     * @param from the index of the first frame, inclusive
     * @param to the end index, exclusive
     */
    public record Run(String label, int from, int to) {}

    /** Reads an array, a table with a label column, one label per line, or all labels on a single line. */
    public static FrameLabels read(MediaFile file) {
        try {
            List<String> labels = ArrayFile.isSupported(file) ? readArray(file) : readText(RowSource.of(file));
            List<Run> runs = new ArrayList<>();
            for (int from = 0, to = 1; from < labels.size(); to++) {
                if (to == labels.size() || !labels.get(to).equals(labels.get(from))) {
                    runs.add(new Run(labels.get(from), from, to));
                    from = to;
                }
            }
            return new FrameLabels(labels.size(), runs);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private static List<String> readArray(MediaFile file) {
        DMatrixRMaj values = TableReader.readRaw(file).values();
        if (values.numCols > 1) {
            throw new BadInputException("the label array must have 1 value per frame, but has %d", values.numCols);
        }
        return Arrays.stream(values.data)
                .mapToObj(value -> Double.isFinite(value)
                        ? normalizeLabel(BigDecimal.valueOf(value).toPlainString())
                        : "")
                .toList();
    }

    private static List<String> readText(RowSource source) throws IOException {
        List<TextRow> leadingRows =
                source.readHead().stream().filter(row -> !row.isComment()).toList();
        Optional<TextRow> header = leadingRows.stream()
                .filter(row -> row.cells().stream().anyMatch(LABEL_COLUMN_NAME.asMatchPredicate()))
                .findFirst();
        if (header.isPresent() && header.get().trimmedCellCount() > 1) {
            return readLabelColumn(source, header.get());
        }
        if (header.isEmpty() && leadingRows.size() == 1) {
            return leadingRows.getFirst().cells().stream()
                    .limit(leadingRows.getFirst().trimmedCellCount())
                    .map(FrameLabels::normalizeLabel)
                    .toList();
        }
        // The space in a label such as "sit down" can be detected as the delimiter.
        boolean isSpaceDelimited = source instanceof CsvRowSource csv && csv.delimiter() == ' ';
        if (leadingRows.stream()
                .anyMatch(row -> row.trimmedCellCount() > 1
                        && (!isSpaceDelimited || NumberParser.isNumberLike(row.getCell(0))))) {
            throw new BadInputException("the file has several columns, but none is named 'label'");
        }
        return readLabelPerLine(source, header.map(TextRow::lineNumber).orElse(0L));
    }

    /**
     * Reads a table's label column. Rows with neither a label nor a number, such as blank or unit rows, are skipped.
     */
    private static List<String> readLabelColumn(RowSource source, TextRow header) throws IOException {
        int labelColumn = IntStream.range(0, header.cellCount())
                .filter(index ->
                        LABEL_COLUMN_NAME.matcher(header.getCell(index)).matches())
                .findFirst()
                .orElseThrow();
        List<String> labels = new ArrayList<>();
        source.forEachRowAfter(header.lineNumber(), row -> {
            if (!row.isComment()
                    && (!row.getCell(labelColumn).isEmpty()
                            || row.cells().stream().anyMatch(NumberParser::isNumberLike))) {
                TableLimits.requireWithinLimits(labels.size() + 1L, 1);
                labels.add(normalizeLabel(row.getCell(labelColumn)));
            }
        });
        return labels;
    }

    /** Reads one label per line after {@code headerLine}. A blank line is an unlabelled frame. */
    private static List<String> readLabelPerLine(RowSource source, long headerLine) throws IOException {
        List<String> labels = new ArrayList<>();
        long[] previousLine = {headerLine};
        source.forEachRowAfter(headerLine, row -> {
            TableLimits.requireWithinLimits(labels.size() + row.lineNumber() - previousLine[0], 1);
            labels.addAll(Collections.nCopies((int) (row.lineNumber() - previousLine[0] - 1), ""));
            previousLine[0] = row.lineNumber();
            if (!row.isComment()) {
                labels.add(normalizeLabel(String.join(" ", row.cells()).strip()));
            }
        });
        return labels;
    }

    /**
     * Maps 12, 12.0 and 1.2e+01 (the format of numpy.savetxt) to the same label, maps NaN, NA and N/A to the empty
     * label, and collapses horizontal whitespace.
     */
    private static String normalizeLabel(String label) {
        if (SCIENTIFIC_NOTATION.matcher(label).matches()) {
            return new BigDecimal(label).stripTrailingZeros().toPlainString();
        }
        return label.matches("(?i)nan|n/?a")
                ? ""
                : label.replaceAll("\\h+", " ").replaceFirst("^(-?\\d+)\\.0+$", "$1");
    }
}
