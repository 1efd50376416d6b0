package dev.polyview.service.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.core.io.InputStreamSource;

/** The content of a blob, with its size in bytes and its SHA-256 hash in hexadecimal. */
public record BlobContent(String hash, long size, InputStreamSource source) {
    public static BlobContent of(byte[] bytes) {
        return new BlobContent(DigestUtils.sha256Hex(bytes), bytes.length, () -> new ByteArrayInputStream(bytes));
    }

    public static BlobContent of(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new BlobContent(DigestUtils.sha256Hex(in), Files.size(file), () -> Files.newInputStream(file));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
