package dev.polyview.service.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.output.ProxyOutputStream;

/** A set of temporary files that are deleted on close. Their names never contain user input. */
public final class TempFiles implements AutoCloseable {
    @FunctionalInterface
    public interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Small files are not checked, so that small predictions work on a nearly full disk. */
    private static final class SpaceCheckingStream extends ProxyOutputStream {
        private static final long CHECK_INTERVAL_BYTES = 4 << 20;

        private long uncheckedBytes;

        SpaceCheckingStream(OutputStream out) {
            super(out);
        }

        @Override
        protected void beforeWrite(int byteCount) throws IOException {
            uncheckedBytes += byteCount;
            if (uncheckedBytes >= CHECK_INTERVAL_BYTES) {
                uncheckedBytes = 0;
                TempDirectory.requireSpace(byteCount);
            }
        }
    }

    private static final AtomicLong FILE_COUNTER = new AtomicLong();

    private final List<Path> files = new ArrayList<>();

    public Path write(Writer writer) {
        try {
            Path file = TempDirectory.path().resolve(FILE_COUNTER.incrementAndGet() + ".tmp");
            files.add(file);
            // The file is never truncated, because ext4 flushes a truncated file to disk on close.
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                writer.writeTo(new SpaceCheckingStream(out));
            }
            return file;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    @Override
    public void close() {
        files.forEach(file -> file.toFile().delete());
    }
}
