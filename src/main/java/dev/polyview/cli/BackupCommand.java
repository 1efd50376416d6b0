package dev.polyview.cli;

import dev.polyview.service.database.Backup;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.ShutdownGuard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.springframework.core.env.StandardEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Write a backup of all data, even while the service runs.",
        footer = "%nSPRING_DATASOURCE_URL selects an external PostgreSQL instead of the one in DIR.")
public final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The file to create.")
    Path file = Path.of("");

    @Mixin
    DataDirectoryOption dataDirectory = new DataDirectoryOption();

    @Override
    public Integer call() throws IOException, SQLException {
        try (ShutdownGuard guard = new ShutdownGuard()) {
            DatabaseHandle database = guard.acquire(
                    () -> DatabaseHandle.openShared(new StandardEnvironment(), dataDirectory.path()),
                    DatabaseHandle::close);
            Backup.write(database, file);
        }
        System.out.println("Wrote " + file + " (" + FileUtils.byteCountToDisplaySize(Files.size(file)) + ").");
        return 0;
    }
}
