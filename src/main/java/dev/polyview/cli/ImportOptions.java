package dev.polyview.cli;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.client.DirectoryArchiver;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that select what to import. */
final class ImportOptions {
    @Parameters(paramLabel = "DIRECTORY", description = "A directory of recordings, or a zip of one.")
    Path source = Path.of("");

    @Option(
            names = "--dataset",
            paramLabel = "NAME",
            description = "The dataset, which is created if it does not exist (default: the directory's name).")
    @Nullable
    String dataset;

    @Option(
            names = "--pattern",
            description = "Extract metadata from paths instead of a manifest: '{actor}/{label}_{take}_{view}.mp4'.")
    @Nullable
    String pattern;

    @Option(
            names = "--idle",
            paramLabel = "LABEL",
            split = ",",
            description = "Frame labels that mark idle frames, which are not imported.")
    List<String> idle = new ArrayList<>();

    @Option(names = "--replace", description = "Replace stored sequences that have the same names.")
    boolean replace;

    @Option(
            names = "--similar-labels",
            paramLabel = "merge|keep",
            description = "Whether labels that differ only in case or spacing are one label or several.")
    @Nullable
    String similarLabels;

    @Option(
            names = "--restore-actor",
            paramLabel = "ACTOR",
            description = "Accept this erased actor again. Requires an admin key. May be repeated.")
    List<String> restoredActors = new ArrayList<>();

    String resolveDatasetName() {
        String fileName = String.valueOf(source.toAbsolutePath().normalize().getFileName())
                .replaceFirst("(?i)\\.zip$", "");
        String sanitized = fileName.replaceAll("[^A-Za-z0-9._-]+", "-").replaceFirst("^[._-]+", "");
        return requireNonNullElse(dataset, sanitized.isEmpty() ? "recordings" : sanitized);
    }

    /** A zip that has not been read or created yet. */
    record ArchiveSource(long estimatedBytes, IOConsumer<OutputStream> writer) {}

    /** Reads at most the manifest, so that a wrong path is reported immediately. */
    ArchiveSource openSource() throws IOException {
        if (!Files.exists(source)) {
            throw new BadInputException("The directory or zip %s does not exist.", source);
        }
        if (!Files.isDirectory(source)) {
            return new ArchiveSource(Files.size(source), out -> Files.copy(source, out));
        }
        DirectoryArchiver archive = new DirectoryArchiver(source, pattern == null);
        return new ArchiveSource(archive.computeTotalBytes(), archive::writeTo);
    }
}
