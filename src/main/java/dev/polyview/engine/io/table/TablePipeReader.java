package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.text.CsvRowSource;
import dev.polyview.engine.io.text.DelimiterDetector;
import dev.polyview.engine.io.text.TextRow;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Reads an endless table of delimited text from a pipe. It infers the delimiter, the header and the columns' roles from
 * the first lines as for a file, and then parses each line as it arrives.
 */
public final class TablePipeReader {
    /** Enough to recognise an unnamed timestamp column, after a header and a partial line. */
    private static final int SAMPLE_LINE_COUNT = 12;

    private static final int MAX_LINE_BYTES = 1 << 20;

    /** A first step above this multiple of the sample's duration comes from a timestamp without its leading digits. */
    private static final double MAX_FIRST_STEP_RATIO = 2;

    private final BufferedInputStream input;
    private final char delimiter;
    private final List<String> columnNames;
    private final ColumnClassifier.Layout layout;

    /** The frames that were read with the first lines. */
    private final List<TextRow> sampleRows;

    private long lineCount;
    private boolean followsCarriageReturn;

    /** Blocks until the first lines have arrived. A first line that was joined in its middle is skipped. */
    public TablePipeReader(BufferedInputStream input) throws IOException {
        this.input = input;
        byte[] sample = readSample();
        CsvRowSource sampleSource = DelimiterDetector.detect(() -> new ByteArrayInputStream(sample));
        delimiter = sampleSource.delimiter();
        List<TextRow> rows = sampleSource.readHead();
        HeaderDetector.Header header = HeaderDetector.detect(rows, sampleSource.isCommaDelimited());
        columnNames = header.columnNames();
        List<TextRow> dataRows = rows.stream()
                .filter(row -> row.lineNumber() > header.lastLineNumber())
                .toList();
        boolean skipsFirstRow =
                dataRows.size() > 2 && dataRows.getFirst().lineNumber() == 1 && isFirstRowPartial(dataRows);
        sampleRows = dataRows.subList(skipsFirstRow ? 1 : 0, dataRows.size());
        layout = ColumnClassifier.detectLayout(parseRows(sampleRows));
    }

    /** Returns an empty list if the features have no names. */
    public List<String> featureNames() {
        return layout.featureNames();
    }

    public boolean hasTimestamps() {
        return findClock(layout).isPresent();
    }

    /** Passes each frame's features to {@code listener} until the input ends, and ignores any timestamps. */
    public void readFrames(Consumer<double[]> listener) throws IOException {
        readRows((_, values) -> listener.accept(selectFeatures(values)));
    }

    /** Like {@link #readFrames}, with strictly increasing times in seconds. The table must have timestamps. */
    public void readTimedFrames(ObjDoubleConsumer<double[]> listener) throws IOException {
        TimestampColumn clock = findClock(layout).orElseThrow();
        TiedFrameBuffer buffer = new TiedFrameBuffer(listener);
        readRows((row, values) -> {
            try {
                buffer.addFrame(
                        selectFeatures(values),
                        values[clock.columnIndex()] / clock.ticksPerSecond().orElseThrow());
            } catch (BadInputException exception) {
                throw exception.withLocation("line " + row.lineNumber());
            }
        });
        buffer.flush();
    }

    private void readRows(BiConsumer<TextRow, double[]> listener) throws IOException {
        TextTableReader reader = new TextTableReader(columnNames, /* allowsShortRows= */ false);
        List<PoseColumns.Joint> joints = PoseColumns.findJoints(columnNames);
        Consumer<TextRow> rowParser = row -> reader.parseRow(row).ifPresent(values -> {
            PoseColumns.markMissingJoints(joints, DMatrixRMaj.wrap(1, values.length, values));
            listener.accept(row, values);
        });
        sampleRows.forEach(rowParser);
        // Each line has its own source, so that an unclosed quote fails at once instead of waiting for more lines.
        for (byte[] line = readLine(); line != null; line = readLine()) {
            ByteArrayInputStream content = new ByteArrayInputStream(line);
            new CsvRowSource(() -> content, delimiter, lineCount - 1).forEachRowAfter(0, rowParser);
        }
    }

    private double[] selectFeatures(double[] values) {
        return layout.featureColumns().stream()
                .mapToDouble(columnIndex -> columnIndex < values.length ? values[columnIndex] : Double.NaN)
                .toArray();
    }

    private boolean isFirstRowPartial(List<TextRow> rows) {
        Optional<TimestampColumn> clock =
                findClock(ColumnClassifier.detectLayout(parseRows(rows.subList(1, rows.size()))));
        DMatrixRMaj values;
        try {
            values = parseRows(rows).values();
        } catch (BadInputException _) {
            return true;
        }
        return clock.map(TimestampColumn::columnIndex)
                .filter(columnIndex -> {
                    double firstStep = values.get(1, columnIndex) - values.get(0, columnIndex);
                    double duration = values.get(values.numRows - 1, columnIndex) - values.get(1, columnIndex);
                    return !(firstStep >= 0 && firstStep <= MAX_FIRST_STEP_RATIO * duration);
                })
                .isPresent();
    }

    private RawTable parseRows(List<TextRow> rows) {
        TextTableReader reader = new TextTableReader(columnNames, /* allowsShortRows= */ false);
        rows.forEach(reader::addRow);
        return reader.buildTable();
    }

    private static Optional<TimestampColumn> findClock(ColumnClassifier.Layout layout) {
        return layout.timestampColumn().filter(column -> column.ticksPerSecond().isPresent());
    }

    /** Reads lines until enough of them have digits. A first line with binary noise, as from a serial port, becomes blank. */
    private byte[] readSample() throws IOException {
        ByteArrayOutputStream sample = new ByteArrayOutputStream();
        int dataLineCount = 0;
        while (dataLineCount < SAMPLE_LINE_COUNT && lineCount < CsvRowSource.MAX_HEAD_ROWS) {
            byte[] line = readLine();
            if (line == null) {
                break;
            }
            String text = new String(line, StandardCharsets.UTF_8);
            if (lineCount > 1 || !(text.contains("\0") || text.contains("\uFFFD"))) {
                sample.writeBytes(line);
            }
            sample.write('\n');
            dataLineCount += !text.startsWith("#") && text.chars().anyMatch(Character::isDigit) ? 1 : 0;
        }
        return sample.toByteArray();
    }

    /** Returns the next line without its terminator, or null at the end of the input. */
    private byte @Nullable [] readLine() throws IOException {
        int next = input.read();
        if (followsCarriageReturn && next == '\n') {
            next = input.read();
        }
        if (next < 0) {
            return null;
        }
        lineCount++;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (; next >= 0 && next != '\n' && next != '\r'; next = input.read()) {
            if (line.size() == MAX_LINE_BYTES) {
                throw new BadInputException("line %d exceeds the maximum of %,d bytes", lineCount, MAX_LINE_BYTES);
            }
            line.write(next);
        }
        followsCarriageReturn = next == '\r';
        return line.toByteArray();
    }
}
