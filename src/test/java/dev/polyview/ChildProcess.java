package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A child process, by default of bin/polyview, whose output goes to a log file. */
final class ChildProcess implements AutoCloseable {
    static final String KEY = "a-long-key-for-tests";

    private static final Pattern ADDRESS =
            Pattern.compile("(?<=listening on |serving on )http://[.0-9]+:[0-9]+|http://127[.0-9]+:[0-9]+(?=/)");

    final Process process;
    private final Path log = TestFiles.createDirectory().resolve("log");

    ChildProcess(Map<String, String> environment, String... arguments) throws IOException {
        this(
                Stream.concat(Stream.of("bin/polyview"), Stream.of(arguments)).toList(),
                withDefaultEnvironment(environment));
    }

    /** Starts any command, without this process's SPRING_ and POLYVIEW_ variables. */
    ChildProcess(List<String> command, Map<String, String> environment) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SPRING_") || name.startsWith("POLYVIEW_"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    static Map<String, String> withDefaultEnvironment(Map<String, String> environment) {
        Map<String, String> merged = new HashMap<>(Map.of("POLYVIEW_API_KEY", KEY, "JAVA_OPTS", "-Xmx2g"));
        merged.putAll(environment);
        return merged;
    }

    static List<String> asUnprivilegedUser(String... command) {
        List<String> prefix = new UnixSystem().getUid() == 0
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : List.of();
        return Stream.concat(prefix.stream(), Stream.of(command)).toList();
    }

    /** Returns a directory that an unprivileged user can write to. */
    static Path createWritableDirectory() throws IOException {
        return Files.setPosixFilePermissions(TestFiles.createDirectory(), PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    /** Waits for the command to end with this code, and returns its output. */
    String assertExitCode(int code) {
        assertThat(process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue())
                .as(this::readOutput)
                .isEqualTo(code);
        return readOutput();
    }

    static ChildProcess startServer(Path directory, Map<String, String> environment) throws IOException {
        return new ChildProcess(environment, "serve", "--port", "0", "--data-dir", directory.toString());
    }

    /** Waits until the server is listening, and returns a client for it. */
    ApiTestClient waitForApi() {
        return new ApiTestClient(URI.create(awaitOutput(ADDRESS).replace("0.0.0.0", "127.0.0.1")), KEY);
    }

    String awaitOutput(Pattern expected) {
        await().atMost(Duration.ofMinutes(4))
                .until(() ->
                        !process.isAlive() || expected.matcher(readOutput()).find());
        return expected.matcher(readOutput())
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(readOutput()))
                .group();
    }

    /** Reads a field of /proc/PID/status, such as VmRSS. */
    long readMemoryMegabytes(String field) throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                        .replaceAll("(?s).*" + field + ":\\s+(\\d+).*", "$1"))
                >> 10;
    }

    long readLiveHeapBytes() throws IOException {
        return Long.parseLong(runJcmd("GC.class_histogram").replaceAll("(?s).*Total +\\d+ +(\\d+).*", "$1"));
    }

    void resetPeakMemory() throws IOException {
        runJcmd("GC.run");
        Files.writeString(Path.of("/proc/" + process.pid() + "/clear_refs"), "5");
    }

    String runJcmd(String command) throws IOException {
        return new ChildProcess(
                        List.of(System.getProperty("java.home") + "/bin/jcmd", String.valueOf(process.pid()), command),
                        Map.of())
                .assertExitCode(0);
    }

    String readOutput() {
        try {
            return Files.readString(log);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
