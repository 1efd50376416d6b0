package dev.polyview.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code --data-dir} option, which several commands share. */
public final class DataDirectoryOption {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The directory of the database and API key (default: POLYVIEW_DATA_DIR, or ~/.polyview).")
    Path path = Path.of(
            requireNonNullElse(System.getenv("POLYVIEW_DATA_DIR"), System.getProperty("user.home") + "/.polyview"));

    public Path path() {
        return path.toAbsolutePath();
    }
}
