package dev.polyview.service.storage;

import dev.polyview.service.database.DiskSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.springframework.util.FileSystemUtils;

/**
 * This process's temporary directory. The process holds a file lock in it, so that a later process can delete the
 * directory after a crash.
 */
public final class TempDirectory {
    private static final String PREFIX = "polyview-scratch-";
    private static final String LOCK_FILE = "lock";
    private static final TempDirectory INSTANCE = new TempDirectory();

    private final Path path;
    private final FileChannel lock;

    private TempDirectory() {
        try {
            path = Files.createTempDirectory(PREFIX);
            // The file is locked before it gets the name that other processes check.
            lock = FileChannel.open(path.resolve("draft"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock.lock();
            Files.move(path.resolve("draft"), path.resolve(LOCK_FILE));
            try (DirectoryStream<Path> directories = Files.newDirectoryStream(path.getParent(), PREFIX + "*")) {
                for (Path directory : directories) {
                    if (!directory.equals(path)) {
                        deleteIfAbandoned(directory);
                    }
                }
            }
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    public static Path path() {
        return INSTANCE.path;
    }

    /** Throws unless {@code bytes} fit without taking the volume's reserve, which the database may share. */
    public static void requireSpace(long bytes) throws IOException {
        DiskSpace space = DiskSpace.of(path());
        if (space.usableBytes() - bytes < space.computeReserveBytes()) {
            throw new IOException("No space left on device for temporary files in " + path());
        }
    }

    private void deleteIfAbandoned(Path directory) {
        try (FileChannel otherLock =
                FileChannel.open(directory.resolve(LOCK_FILE), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))
                    && otherLock.tryLock() != null) {
                FileSystemUtils.deleteRecursively(directory);
            }
        } catch (IOException _) {
            // The directory belongs to another user, or another process is deleting it.
        }
    }
}
