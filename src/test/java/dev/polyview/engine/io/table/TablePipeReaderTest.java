package dev.polyview.engine.io.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.BadInputException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablePipeReaderTest {
    private static final int FRAME_COUNT = 30;

    private final List<double[]> frames = new ArrayList<>();
    private final List<Double> seconds = new ArrayList<>();

    @Test
    void separatesFeaturesFromTimestampsAndLabels() throws IOException {
        TablePipeReader reader = readTimed("Sensor ready\r\ntime;x;label;y\r\n"
                + formatLines(index -> "10:00:00.%03d;%d,5;walk;NA\r".formatted(20 * index, index % 3)));

        assertThat(reader.featureNames()).containsExactly("x", "y");
        assertThat(frames).hasSize(FRAME_COUNT);
        assertThat(frames.getLast()).containsExactly(2.5, Double.NaN);
        assertThat(seconds.getLast()).isCloseTo(36_000.58, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5,1\n", "-3,1\n", "e-3,1\n", "980,5,1\n", "\u00ff\0\u00fe,1\n"})
    void skipsAPartialFirstLineAndATruncatedLastLine(String firstLine) throws IOException {
        TablePipeReader reader =
                readTimed(firstLine + formatLines(index -> (50_000 + 20 * index) + "," + index % 3 + ",7") + "50600,");

        assertThat(reader.featureNames()).isEmpty();
        assertThat(frames).hasSize(FRAME_COUNT);
        assertThat(frames.getFirst()).containsExactly(0, 7);
        assertThat(seconds).startsWith(50.0, 50.02);
    }

    @Test
    void spreadsFramesThatShareATimestamp() throws IOException {
        readTimed("time_ms,x\n" + formatLines(index -> 60 * (index / 3) + "," + index % 4));

        assertThat(seconds).hasSize(FRAME_COUNT);
        IntStream.range(0, FRAME_COUNT)
                .forEach(index -> assertThat(seconds.get(index)).isCloseTo(0.02 * index, within(1e-9)));
    }

    @Test
    void passesOnEachLineBeforeItReadsTheNext() throws IOException {
        InputStream failingTail =
                new BrokenInputStream(() -> new IllegalStateException("read after " + frames.size() + " frames"));
        TablePipeReader reader = new TablePipeReader(new BufferedInputStream(
                new SequenceInputStream(toStream(formatLines(index -> index % 3 + " 7")), failingTail)));

        assertThat(reader.hasTimestamps()).isFalse();
        assertThatThrownBy(() -> reader.readFrames(frames::add)).hasMessage("read after 30 frames");
    }

    @Test
    void namesTheLineOfAnError() {
        String lines = "time,x\n" + formatLines(index -> 0.1 * index + "," + index % 3);

        assertThatThrownBy(() -> readTimed(lines + "3.0,high\n"))
                .hasMessage("line 32, column 'x': 'high' is not a number");
        assertThatThrownBy(() -> readTimed(lines + "1.0,1\n"))
                .hasMessageStartingWith("line 32: the timestamp decreases");
        assertThatThrownBy(() -> readTimed(lines + "3.0\n3.1,1\n")).hasMessageStartingWith("line 32 has 1 cell");
        assertThatThrownBy(() -> readTimed(""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("empty");
    }

    private TablePipeReader readTimed(String text) throws IOException {
        TablePipeReader reader = new TablePipeReader(toStream(text));
        reader.readTimedFrames((values, frameSeconds) -> {
            frames.add(values);
            seconds.add(frameSeconds);
        });
        return reader;
    }

    private static BufferedInputStream toStream(String text) {
        return new BufferedInputStream(new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
    }

    private static String formatLines(IntFunction<String> formatter) {
        return IntStream.range(0, FRAME_COUNT).mapToObj(formatter).collect(Collectors.joining("\n", "", "\n"));
    }
}
