package dev.polyview.service.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.FileSystemUtils;

/** Unpacks PostgreSQL's binaries from the class path, and runs them as a non-root user, which PostgreSQL requires. */
final class PostgresBinaries {
    static final String MAJOR_VERSION = "18";

    private static final String DIRECTORY_PREFIX = "programs-";
    private static final int NOBODY_UID = 65534;

    /** In a new user namespace, root keeps access to its files but has a non-zero UID. */
    private static final List<String> IN_USER_NAMESPACE = List.of("unshare", "--user");

    /** For containers that allow no user namespaces. */
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=" + NOBODY_UID, "--regid=" + NOBODY_UID, "--clear-groups");

    private final Path homeDirectory;
    private final Path installDirectory;
    private final List<String> commandPrefix;

    /** {@code homeDirectory} contains all of PostgreSQL's files. */
    PostgresBinaries(Path homeDirectory) throws IOException {
        this.homeDirectory = homeDirectory;
        Resource archive = new PathMatchingResourcePatternResolver().getResources("classpath*:postgres-*.txz")[0];
        // The name includes the archive's size, so that a later minor version is unpacked again.
        installDirectory = homeDirectory.resolve(DIRECTORY_PREFIX + MAJOR_VERSION + "-" + archive.contentLength());
        if (!Files.isDirectory(installDirectory)) {
            unpack(archive, installDirectory);
        }
        if (new UnixSystem().getUid() != 0) {
            commandPrefix = List.of();
        } else if (Files.getAttribute(homeDirectory, "unix:uid").equals(0) && allowsUserNamespaces()) {
            commandPrefix = IN_USER_NAMESPACE;
        } else {
            commandPrefix = AS_NOBODY;
            try (Stream<Path> files = Files.walk(homeDirectory)) {
                for (Path file : files.toList()) {
                    Files.setAttribute(file, "unix:uid", NOBODY_UID, NOFOLLOW_LINKS);
                }
            }
        }
    }

    /** Returns whether the command runs one of these binaries, or one of an earlier version. */
    boolean isPostgresCommand(String commandLine) {
        return commandLine.startsWith(homeDirectory.resolve(DIRECTORY_PREFIX).toString());
    }

    void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(commandPrefix);
        command.add(installDirectory.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(homeDirectory.toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (waitForExitCode(process) != 0) {
            String hint = commandPrefix.equals(AS_NOBODY)
                    ? " It runs as the user 'nobody', who needs access to " + homeDirectory + "."
                    : "";
            throw new StartupException("PostgreSQL's %s failed: %s%s".formatted(program, output.strip(), hint));
        }
    }

    private static boolean allowsUserNamespaces() {
        try {
            return waitForExitCode(new ProcessBuilder(Stream.concat(IN_USER_NAMESPACE.stream(), Stream.of("true"))
                                    .toList())
                            .start())
                    == 0;
        } catch (IOException exception) {
            return false;
        }
    }

    private static int waitForExitCode(Process process) throws InterruptedIOException {
        try {
            return process.waitFor();
        } catch (InterruptedException exception) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private static void unpack(Resource archive, Path target) throws IOException {
        Path temporaryDirectory = target.resolveSibling("unpacking");
        FileSystemUtils.deleteRecursively(temporaryDirectory);
        try (InputStream packed = new BufferedInputStream(archive.getInputStream());
                TarArchiveInputStream tar = new TarArchiveInputStream(new XZCompressorInputStream(packed))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(temporaryDirectory);
                Files.createDirectories(file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable((entry.getMode() & 0100) != 0);
                }
            }
        }
        Files.move(temporaryDirectory, target, ATOMIC_MOVE);
    }
}
