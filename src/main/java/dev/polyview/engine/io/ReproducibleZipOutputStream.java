package dev.polyview.engine.io;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes an uncompressed zip archive with fixed timestamps. The output depends only on the names, order and content of
 * the entries, so its hash identifies them.
 */
public final class ReproducibleZipOutputStream extends ZipOutputStream {
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    public ReproducibleZipOutputStream(OutputStream out) {
        super(new BufferedOutputStream(out));
        setLevel(Deflater.NO_COMPRESSION);
    }

    /** Starts an entry. Subsequent writes supply its content. */
    public void beginEntry(String name) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(ENTRY_TIME);
        putNextEntry(entry);
    }
}
