package dev.polyview.cli;

import dev.polyview.service.PolyviewServer;
import dev.polyview.service.database.ShutdownGuard;
import dev.polyview.service.storage.TempDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.springframework.boot.SpringApplication;
import org.springframework.util.FileSystemUtils;

/** The JVM-wide effects of a command that runs the server. */
final class ServerProcess {
    private ServerProcess() {}

    /** Starts a server. When the process exits, its temporary files and {@code temporaryDirectories} are deleted. */
    static PolyviewServer start(IOSupplier<PolyviewServer> starter, Path... temporaryDirectories) throws IOException {
        List<Path> directories = Stream.concat(Stream.of(TempDirectory.path()), Stream.of(temporaryDirectories))
                .toList();
        // Spring's shutdown hook stops the server and then runs the handlers, but does not exist before Spring starts.
        try (ShutdownGuard guard = new ShutdownGuard()) {
            Runnable cleanup = guard.acquire(
                    () -> () -> directories.forEach(directory -> FileSystemUtils.deleteRecursively(directory.toFile())),
                    Runnable::run);
            PolyviewServer server = guard.acquire(starter, started -> IOUtils.close(started, started.database()));
            server.onLivenessFailure(() -> Thread.ofPlatform().start(() -> System.exit(1)));
            SpringApplication.getShutdownHandlers().add(cleanup);
            guard.dismiss();
            return server;
        }
    }

    /** Blocks until a signal terminates the process. */
    static void waitForTermination() throws InterruptedException {
        Thread.currentThread().join();
    }
}
