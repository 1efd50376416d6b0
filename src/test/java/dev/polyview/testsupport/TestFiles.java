package dev.polyview.testsupport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.util.FileSystemUtils;

/** Unique names and temporary files, which are deleted when the tests finish. */
public final class TestFiles {
    private static final AtomicInteger NAME_COUNTER = new AtomicInteger();
    private static final Path ROOT = createRootDirectory();

    private TestFiles() {}

    public static String generateName() {
        return "name-" + NAME_COUNTER.incrementAndGet();
    }

    public static Path createDirectory() throws IOException {
        return Files.createDirectory(ROOT.resolve(generateName()));
    }

    public static Path createFile(String name, byte[] content) {
        try {
            return Files.write(createDirectory().resolve(name), content);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    public static Map<String, Path> createViewFiles(SyntheticSensorData.Gesture gesture) {
        return Map.of(
                "ankle", createFile("ankle.npy", NpyFiles.encode(gesture.generateFrames("ankle"))),
                "wrist", createFile("wrist.csv", ImportArchiveBuilder.toCsv(gesture.generateFrames("wrist"))));
    }

    /** Other users can traverse the directory, because PostgreSQL does not run as root. */
    private static Path createRootDirectory() {
        try {
            Path directory = Files.createTempDirectory(
                    "polyview-test-",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
            Runnable cleanup = () -> FileSystemUtils.deleteRecursively(directory.toFile());
            // If the shared server is running, Spring's shutdown hook must stop its database first.
            SpringApplication.getShutdownHandlers().add(cleanup);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (!SharedTestServer.isStarted()) {
                    cleanup.run();
                }
            }));
            return directory;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
