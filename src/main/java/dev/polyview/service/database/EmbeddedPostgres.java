package dev.polyview.service.database;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * A PostgreSQL server that the service runs as a child process. It syncs every commit, listens only on the loopback
 * address, and requires a password.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedPostgres.class);
    private static final String USER = "polyview";
    private static final int PID_FILE_PORT_LINE = 3;

    /** The timeout covers crash recovery after a large import. */
    private static final String TIMEOUT_OPTION = "--timeout=3600";

    private static final String SERVER_OPTIONS = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=on"
            + " -c synchronous_commit=on -c shared_buffers=256MB  -c log_checkpoints=off"
            + " -c log_parameter_max_length=0 -c wal_init_zero=off -c wal_buffers=32MB"
            // A vacuum logs each page that it changes, and must not outpace the checkpoints.
            + " -c vacuum_cost_delay=1ms";

    private static final long WAL_SEGMENT_BYTES = 16 << 20;
    private static final int MIN_WAL_SEGMENT_COUNT = 4;
    private static final int MAX_WAL_SEGMENT_COUNT = 128;

    private final FileChannel lock;
    private final PostgresBinaries binaries;
    private final Path dataDirectory;
    private final String password;
    private final int port;

    /** The size that the write-ahead log (WAL) may reach: a sixteenth of the space that was free at start-up. */
    private final long maxWalBytes;

    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("postgres-watchdog").daemon().factory());

    private EmbeddedPostgres(Path homeDirectory, FileChannel lock) throws IOException {
        this.lock = lock;
        dataDirectory = homeDirectory.resolve("data");
        Path passwordFile = homeDirectory.resolve("password");
        password = SecretFile.readOrCreate(passwordFile);
        binaries = new PostgresBinaries(homeDirectory);
        if (!Files.exists(dataDirectory)) {
            initializeCluster(homeDirectory.resolve("creating"), passwordFile);
        }
        String version = Files.readString(dataDirectory.resolve("PG_VERSION")).strip();
        if (!version.equals(PostgresBinaries.MAJOR_VERSION)) {
            throw new StartupException(
                    "%s contains data of PostgreSQL %s, but this Polyview embeds %s. Back it up with the Polyview version that created it, and restore it into a new directory."
                            .formatted(dataDirectory, version, PostgresBinaries.MAJOR_VERSION));
        }
        maxWalBytes = WAL_SEGMENT_BYTES
                * Math.clamp(
                        DiskSpace.of(dataDirectory).usableBytes() / 16 / WAL_SEGMENT_BYTES,
                        MIN_WAL_SEGMENT_COUNT,
                        MAX_WAL_SEGMENT_COUNT);
        // A server may still be running if the previous JVM was killed.
        stopServer();
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        try {
            startServer();
        } catch (StartupException exception) {
            // A signal to the process group ends pg_ctl, but not the server that it has started.
            stopServer();
            throw new StartupException(exception.getMessage() + " Its log is " + homeDirectory.resolve("postgres.log"));
        }
        var _ = watchdog.scheduleWithFixedDelay(this::restartIfStopped, 1, 1, TimeUnit.SECONDS);
    }

    static EmbeddedPostgres start(Path directory) throws IOException {
        Path homeDirectory = Files.createDirectories(
                directory.resolve("postgres"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw new StartupException(
                        "Another Polyview is using " + directory + ". Stop it, or choose another --data-dir.");
            }
            return new EmbeddedPostgres(homeDirectory.toRealPath(), lock);
        } catch (IOException | RuntimeException exception) {
            lock.close();
            throw exception;
        }
    }

    /** Returns a handle for the server that another process runs in this directory. */
    static DatabaseHandle connectToRunningServer(Path directory) throws IOException {
        Path homeDirectory = directory.resolve("postgres");
        int port = Integer.parseInt(Files.readAllLines(homeDirectory.resolve("data/postmaster.pid"))
                .get(PID_FILE_PORT_LINE)
                .strip());
        return createHandle(port, SecretFile.readOrCreate(homeDirectory.resolve("password")), null);
    }

    public long maxWalBytes() {
        return maxWalBytes;
    }

    /** Returns the space of the data directory's volume, less what the write-ahead log may still take. */
    public DiskSpace measureDiskSpace() {
        DiskSpace volume = DiskSpace.of(dataDirectory);
        String[] segments = dataDirectory.resolve("pg_wal").toFile().list((_, name) -> name.matches("\\p{XDigit}{24}"));
        long walBytes = segments == null ? 0 : segments.length * WAL_SEGMENT_BYTES;
        return new DiskSpace(volume.totalBytes(), volume.usableBytes() - Math.max(0, maxWalBytes - walBytes));
    }

    DatabaseHandle createHandle() {
        return createHandle(port, password, this);
    }

    private static DatabaseHandle createHandle(int port, String password, @Nullable EmbeddedPostgres server) {
        return new DatabaseHandle(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable", USER, password, server);
    }

    @Override
    public void close() throws IOException {
        watchdog.close();
        try (lock) {
            if (lock.isOpen()) {
                stopServer();
            }
        }
    }

    /**
     * Runs initdb in a temporary directory and renames it, so that an interrupted first start leaves no partial
     * cluster.
     */
    private void initializeCluster(Path temporaryDirectory, Path passwordFile) throws IOException {
        FileSystemUtils.deleteRecursively(temporaryDirectory);
        binaries.run(
                "initdb",
                "--pgdata=" + temporaryDirectory,
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C");
        Files.move(temporaryDirectory, dataDirectory, ATOMIC_MOVE);
    }

    /**
     * Deletes the PID file, because PostgreSQL treats a zombie process as running. Its shared memory check still
     * prevents two servers.
     */
    private void startServer() throws IOException {
        Files.deleteIfExists(dataDirectory.resolve("postmaster.pid"));
        binaries.run(
                "pg_ctl",
                "start",
                TIMEOUT_OPTION,
                "--pgdata=data",
                "--log=postgres.log",
                "-o",
                "%s -c max_wal_size=%dMB -c min_wal_size=64MB -p %d"
                        .formatted(SERVER_OPTIONS, maxWalBytes >> 20, port));
    }

    /** The server stops if it is killed, or if the disk is full. */
    private void restartIfStopped() {
        try {
            if (!isRunning()) {
                LOG.warn("PostgreSQL has stopped; restarting it");
                startServer();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError exception) {
            LOG.warn("PostgreSQL failed to restart: {}", exception.getMessage());
        }
    }

    /** Also checks the command line, because the PID may belong to another process after a reboot. */
    private boolean isRunning() throws IOException {
        Path pidFile = dataDirectory.resolve("postmaster.pid");
        return Files.exists(pidFile)
                && Files.readAllLines(pidFile).stream()
                        .findFirst()
                        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid.strip())))
                        .flatMap(process -> process.info().commandLine())
                        .filter(binaries::isPostgresCommand)
                        .isPresent();
    }

    private void stopServer() throws IOException {
        if (isRunning()) {
            binaries.run("pg_ctl", "stop", TIMEOUT_OPTION, "--pgdata=data", "--mode=fast");
        }
    }
}
