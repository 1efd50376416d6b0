package dev.polyview.engine.io;

import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A zip reader for untrusted input. It limits the entry count and the uncompressed size, and verifies each entry's size
 * and CRC-32 while the entry is read.
 */
public final class BoundedZip implements AutoCloseable {
    private static final long MAX_ENTRY_BYTES = 4L << 30;
    private static final long MAX_UNCOMPRESSED_BYTES = 64L << 30;

    /** Matches hidden files, macOS resource forks, system directories, thumbnail caches and Office lock files. */
    private static final Pattern IGNORED_PATH = Pattern.compile(
            "(?i)(^|[/\\\\])(\\.(?![./\\\\])|~\\$|(__MACOSX|\\$RECYCLE\\.BIN|System Volume Information|@eaDir)[/\\\\]|(Thumbs\\.db|desktop\\.ini)$)");

    /** The number of trailing bytes that covers the longest zip comment and the end-of-central-directory records. */
    private static final int TAIL_BYTES = 66_000;

    /** Multiplied by the maximum entry count, this limits the size of the central directory. */
    private static final int MAX_DIRECTORY_BYTES_PER_ENTRY = 300;

    private final ZipFile zip;
    private final List<ZipArchiveEntry> fileEntries;

    private BoundedZip(ZipFile zip) {
        this.zip = zip;
        fileEntries = Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory() && !isIgnoredPath(entry.getName()))
                .toList();
    }

    /** Returns whether {@code path} names a hidden or system file, or a file in such a directory. */
    public static boolean isIgnoredPath(String path) {
        return IGNORED_PATH.matcher(path).find();
    }

    /** Opens {@code file}, and rejects it if it is corrupt or exceeds the entry count or uncompressed size limit. */
    public static BoundedZip open(Path file, int maxEntries) {
        BoundedZip archive;
        try {
            requireEntryCountWithinLimit(file, maxEntries);
            archive = new BoundedZip(ZipFile.builder().setPath(file).get());
        } catch (IOException | IllegalArgumentException _) {
            throw new BadInputException(
                    "the file is not a valid zip archive: it is truncated, corrupt or in another format");
        }
        if (archive.fileEntries.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > MAX_UNCOMPRESSED_BYTES) {
            archive.close();
            throw new BadInputException(
                    "the archive's uncompressed size exceeds the maximum of %d GB", MAX_UNCOMPRESSED_BYTES >> 30);
        }
        return archive;
    }

    /**
     * Checks the entry count and the central directory size in the end-of-central-directory record, or in its Zip64
     * variant. This must precede opening the archive, because Commons Compress allocates an object for every entry.
     */
    private static void requireEntryCountWithinLimit(Path file, int maxEntries) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
            byte[] tail = in.readAllBytes();
            String tailText = new String(tail, StandardCharsets.ISO_8859_1);
            ByteBuffer fields = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
            // The signatures PK\5\6, PK\6\7 and PK\6\6 start the end record (22 bytes), the Zip64 locator (20 bytes)
            // and the Zip64 end record (56 bytes). In the file, they appear in the reverse of that order.
            int endRecordOffset = tailText.lastIndexOf("PK\5\6", tail.length - 22);
            int zip64RecordOffset = tailText.startsWith("PK\6\7", endRecordOffset - 20)
                    ? tailText.lastIndexOf("PK\6\6", endRecordOffset - 76)
                    : -1;
            long entryCount = zip64RecordOffset >= 0
                    ? fields.getLong(zip64RecordOffset + 32)
                    : endRecordOffset >= 0 ? fields.getChar(endRecordOffset + 10) : 0;
            long directoryBytes = zip64RecordOffset >= 0
                    ? fields.getLong(zip64RecordOffset + 40)
                    : endRecordOffset >= 0 ? fields.getInt(endRecordOffset + 12) : 0;
            if (entryCount > maxEntries || directoryBytes > (long) MAX_DIRECTORY_BYTES_PER_ENTRY * maxEntries) {
                throw new BadInputException("the archive exceeds the maximum of %,d entries", maxEntries);
            }
        }
    }

    /** Returns the entries other than directories and {@linkplain #isIgnoredPath ignored paths}. */
    public List<ZipArchiveEntry> fileEntries() {
        return fileEntries;
    }

    /**
     * Opens a stream of the entry's uncompressed content. The stream reports read errors as {@link BadInputException},
     * so that a caller that copies it can distinguish corrupt input from a write failure.
     */
    public InputStream openEntry(ZipArchiveEntry entry) {
        if (entry.getSize() > MAX_ENTRY_BYTES) {
            throw new BadInputException(
                    "the size of '%s' (%,d bytes) exceeds the maximum of %d GB for one file",
                    entry.getName(), entry.getSize(), MAX_ENTRY_BYTES >> 30);
        }
        if (!zip.canReadEntryData(entry) || entry.isUnixSymlink() || !isSupportedCompression(entry.getMethod())) {
            throw new BadInputException(
                    "'%s' is encrypted, is a symbolic link, or uses an unsupported compression method",
                    entry.getName());
        }
        try {
            return new VerifyingInputStream(zip.getInputStream(entry), entry);
        } catch (IOException _) {
            throw createCorruptEntryException(entry);
        }
    }

    public byte[] readEntry(ZipArchiveEntry entry, int maxBytes) {
        if (entry.getSize() > maxBytes) {
            throw new BadInputException(
                    "the size of '%s' (%,d bytes) exceeds the maximum of %d MB",
                    entry.getName(), entry.getSize(), maxBytes >> 20);
        }
        try (InputStream in = openEntry(entry)) {
            return in.readAllBytes();
        } catch (IOException _) {
            throw createCorruptEntryException(entry);
        }
    }

    /** Accepts stored (0), Deflate (8), Deflate64 (9) and bzip2 (12). Other methods need additional libraries. */
    private static boolean isSupportedCompression(int method) {
        return Set.of(0, 8, 9, 12).contains(method);
    }

    private static BadInputException createCorruptEntryException(ZipArchiveEntry entry) {
        return new BadInputException("archive entry '%s' is corrupt", entry.getName());
    }

    @Override
    public void close() {
        ZipFile.closeQuietly(zip);
    }

    /** Compares the byte count and the CRC-32 with the entry's declared values at the end of the entry. */
    private static final class VerifyingInputStream extends ProxyInputStream {
        private final ZipArchiveEntry entry;
        private long remainingBytes;

        VerifyingInputStream(InputStream in, ZipArchiveEntry entry) {
            super(new CheckedInputStream(in, new CRC32()));
            this.entry = entry;
            remainingBytes = entry.getSize();
        }

        @Override
        protected void afterRead(int byteCount) {
            remainingBytes -= Math.max(0, byteCount);
            boolean isAtEnd = byteCount < 0 || remainingBytes <= 0;
            if (isAtEnd
                    && (remainingBytes != 0
                            || ((CheckedInputStream) in).getChecksum().getValue() != entry.getCrc())) {
                throw createCorruptEntryException(entry);
            }
        }

        @Override
        protected void handleIOException(IOException cause) {
            throw createCorruptEntryException(entry);
        }
    }
}
