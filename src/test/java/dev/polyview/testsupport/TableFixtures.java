package dev.polyview.testsupport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.table.Table;
import dev.polyview.engine.io.table.TableReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads in-memory content as a table through a temporary file, and provides assertion helpers. */
public final class TableFixtures {
    private TableFixtures() {}

    public static Table readCsv(String text) {
        return readCsv(text.getBytes(StandardCharsets.UTF_8));
    }

    public static Table readCsv(byte[] bytes) {
        return readTable("table.csv", bytes);
    }

    public static Table readNpy(byte[] bytes) {
        return readTable("table.NPY", bytes);
    }

    /** Reads {@code bytes} in the format and with the read options that the file {@code reference} specifies. */
    public static Table readTable(String reference, byte[] bytes) {
        return withTempFile(bytes, file -> TableReader.read(MediaFile.of(file, reference)));
    }

    /** Reads a JSON table that is written with single quotes in place of double quotes. */
    public static Table readJson(String text) {
        return readTable("a.json", encodeJson(text));
    }

    /** Replaces single quotes with double quotes, and encodes the result as UTF-8. */
    public static byte[] encodeJson(String json) {
        return json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    public static <T> T withTempFile(byte[] bytes, Function<Path, T> reader) {
        try {
            Path file = Files.write(Files.createTempFile("upload", null), bytes);
            try {
                return reader.apply(file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    public static double[] getTimestamps(Table table) {
        return IntStream.range(0, table.timestamps().frameCount())
                .mapToDouble(table.timestamps()::getTimestamp)
                .toArray();
    }

    public static void assertRejected(ThrowingCallable action, String expectedMessage) {
        assertThatThrownBy(action).isInstanceOf(BadInputException.class).hasMessageContaining(expectedMessage);
    }
}
