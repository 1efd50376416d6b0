package dev.polyview;

import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.testsupport.Prerequisites;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Runs the system's PostgreSQL as a server for one test. */
final class SystemPostgres implements AutoCloseable {
    private final Path binDirectory =
            Prerequisites.findProgram("initdb").toRealPath().getParent();
    private final Path directory = ChildProcess.createWritableDirectory();
    private final int port;

    SystemPostgres() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        runProgram(
                "initdb",
                "--username=polyview",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-sync",
                "--pwfile=" + Files.writeString(directory.resolve("password"), "a-password"));
        runProgram(
                "pg_ctl",
                "start",
                "--log=" + directory.resolve("log"),
                "-o",
                "-c unix_socket_directories= -c listen_addresses=127.0.0.1 -p " + port);
    }

    /** Creates a database that its user owns. */
    DatabaseHandle createDatabase(String name) {
        JdbcClient.create(createHandle("postgres").dataSource())
                .sql("create database " + name)
                .update();
        return createHandle(name);
    }

    static Map<String, String> toEnvironment(DatabaseHandle database) {
        return Map.of(
                "SPRING_DATASOURCE_URL",
                database.url(),
                "SPRING_DATASOURCE_USERNAME",
                database.user(),
                "SPRING_DATASOURCE_PASSWORD",
                database.password());
    }

    @Override
    public void close() throws IOException {
        runProgram("pg_ctl", "stop", "--mode=immediate");
    }

    private DatabaseHandle createHandle(String name) {
        return new DatabaseHandle("jdbc:postgresql://127.0.0.1:" + port + "/" + name, "polyview", "a-password", null);
    }

    private void runProgram(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                ChildProcess.asUnprivilegedUser(binDirectory.resolve(program).toString()));
        command.addAll(List.of(arguments));
        new ChildProcess(command, Map.of("PGDATA", directory.resolve("data").toString())).assertExitCode(0);
    }
}
