package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.service.database.Backup;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.testsupport.DatabaseLock;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Sends SIGTERM to commands. The JVM handles Ctrl-C in the same way. */
class InterruptedCommandIT {
    private static final Path BACKUP = Path.of("src/test/resources/stored/1/backup.zip");
    private static final int SIGTERM_EXIT_CODE = 143;

    @Test
    void interruptedBackupLeavesNoFile() throws Exception {
        DatabaseHandle database = TestDatabase.createEmptyDatabase();
        Backup.restore(BACKUP, database);
        Path directory = TestFiles.createDirectory();
        Map<String, String> environment = Map.of(
                "SPRING_DATASOURCE_URL", database.url(),
                "SPRING_DATASOURCE_USERNAME", database.user(),
                "SPRING_DATASOURCE_PASSWORD", database.password());
        try (DatabaseLock lock = new DatabaseLock(database.dataSource(), "lock table timeline");
                ChildProcess backup = new ChildProcess(
                        environment, "backup", directory.resolve("backup.zip").toString())) {
            lock.waitForBlockedStatement("copy timeline");
            assertThat(directory).isDirectoryContaining("glob:**.part");
            backup.process.destroy();
            assertThat(backup.assertExitCode(SIGTERM_EXIT_CODE)).isEmpty();
        }

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void commandsStopPostgresThatIsStillStarting() throws IOException {
        Path directory = TestFiles.createDirectory();

        interruptWhenPostgresStarts(directory, "restore", BACKUP.toString());
        interruptWhenPostgresStarts(
                directory, "backup", directory.resolve("backup.zip").toString());
        interruptWhenPostgresStarts(directory, "serve", "--port=0");
    }

    private static void interruptWhenPostgresStarts(Path directory, String command, String argument)
            throws IOException {
        Path pidFile = directory.resolve("postgres/data/postmaster.pid");
        try (ChildProcess child = new ChildProcess(Map.of(), command, argument, "--data-dir", directory.toString())) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> Files.exists(pidFile) || !child.process.isAlive());
            child.process.destroy();
            assertThat(child.assertExitCode(SIGTERM_EXIT_CODE)).as(command).doesNotContain("Exception");
        }
        assertThat(pidFile).as(command).doesNotExist();
    }
}
