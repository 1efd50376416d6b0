package dev.polyview.service.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/** A random secret in a file that only its owner reads. */
public final class SecretFile {
    private static final SecureRandom RANDOM = new SecureRandom();

    private SecretFile() {}

    public static String generateSecret() {
        byte[] secret = new byte[24];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    /** A file lock gives concurrent processes the same secret. It does not exclude threads, hence {@code synchronized}. */
    public static synchronized String readOrCreate(Path file) throws IOException {
        if (!Files.exists(file) || Files.size(file) == 0) {
            try (FileChannel channel = FileChannel.open(
                    file,
                    Set.of(CREATE, WRITE, SYNC),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                channel.lock();
                if (channel.size() == 0) {
                    channel.write(UTF_8.encode(generateSecret() + "\n"));
                }
            }
        }
        return Files.readString(file).strip();
    }
}
