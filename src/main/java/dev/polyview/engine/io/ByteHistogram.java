package dev.polyview.engine.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The frequency of each byte value in a file, from which the size of parsed text is estimated. */
public final class ByteHistogram {
    private static final int BUFFER_BYTES = 8192;

    private final long[] counts = new long[256];

    private ByteHistogram() {}

    /** Consecutive spaces count as one, as they do in a space-delimited table. */
    public static ByteHistogram of(Path file) {
        ByteHistogram histogram = new ByteHistogram();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            int previous = 0;
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                for (int i = 0; i < length; i++) {
                    int value = buffer[i] & 0xff;
                    if (value != ' ' || previous != ' ') {
                        histogram.counts[value]++;
                    }
                    previous = value;
                }
            }
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        return histogram;
    }

    /** Returns the count of the most frequent of these ASCII characters. */
    public long getMaxCount(String characters) {
        return characters.chars().mapToLong(value -> counts[value]).max().orElse(0);
    }
}
