package dev.polyview.cli;

import dev.polyview.service.database.Backup;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.ShutdownGuard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.env.StandardEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Restore a backup into an empty database.",
        footer = "%nSPRING_DATASOURCE_URL selects an external PostgreSQL instead of the one in DIR.")
public final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The backup file.")
    Path file = Path.of("");

    @Mixin
    DataDirectoryOption dataDirectory = new DataDirectoryOption();

    @Override
    public Integer call() throws IOException {
        // Spring normally configures logging, but is not started here.
        LoggingSystem.get(RestoreCommand.class.getClassLoader()).setLogLevel(null, LogLevel.OFF);
        Path backup = file.toRealPath();
        try (ShutdownGuard guard = new ShutdownGuard()) {
            DatabaseHandle database = guard.acquire(
                    () -> DatabaseHandle.openExclusive(new StandardEnvironment(), dataDirectory.path()),
                    DatabaseHandle::close);
            Backup.restore(backup, database);
        }
        System.out.println("Restored " + file + ".");
        return 0;
    }
}
