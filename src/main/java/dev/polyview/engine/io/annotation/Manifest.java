package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.text.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that lists a dataset's files, with one row for each view of each sequence.
 *
 * @param rows the valid rows
 * @param errors the messages of all validation errors, so that the user can correct them together
 */
public record Manifest(List<Row> rows, List<String> errors) {
    private static final Pattern MANIFEST_PATH = Pattern.compile("(?is)(.*/)?manifest\\.(csv|tsv|xlsx)");

    /**
     * One view of one sequence. Components other than {@code line} and {@code tags} have the names of their columns.
     *
     * @param line the one-based line number at which the row starts
     * @param label the action label, or the empty string if {@code labels} is set
     * @param file the recording's path, relative to the manifest and with forward slashes, like all paths in the row
     * @param mask the path of the person masks
     * @param boxes the path of a table of bounding boxes
     * @param labels the path of a file with per-frame labels, which split the recording into sequences
     * @param start seconds on the file's clock, like {@code end} and {@code offset}
     * @param rate frames per second
     * @param tags the non-empty cells of all other columns, by lower-case column name
     */
    public record Row(
            long line,
            String sequence,
            String actor,
            String label,
            String view,
            String file,
            @Nullable String mask,
            @Nullable String boxes,
            @Nullable String labels,
            @Nullable Double start,
            @Nullable Double end,
            @Nullable Double offset,
            @Nullable Double rate,
            Map<String, String> tags) {
        /** Returns the paths of the row's files and directories, without selectors such as {@code #array}. */
        public Stream<String> referencedPaths() {
            return Stream.of(file, mask, boxes, labels)
                    .flatMap(Stream::ofNullable)
                    .map(MediaFile::parseFileName);
        }
    }

    /**
     * Returns the path of the least deeply nested manifest. It need not be at the root, because zipping a directory
     * adds a path prefix.
     *
     * @param paths relative paths with forward slashes
     * @throws BadInputException if several manifests have the minimum depth
     */
    public static Optional<String> findManifestPath(Collection<String> paths) {
        List<String> manifestPaths =
                paths.stream().filter(MANIFEST_PATH.asMatchPredicate()).toList();
        long minDepth =
                manifestPaths.stream().mapToLong(Manifest::countSlashes).min().orElse(0);
        List<String> shallowestPaths = manifestPaths.stream()
                .filter(path -> countSlashes(path) == minDepth)
                .toList();
        if (shallowestPaths.size() > 1) {
            throw new BadInputException("the archive has several manifests, %s: import one at a time", shallowestPaths);
        }
        return shallowestPaths.stream().findFirst();
    }

    private static long countSlashes(String path) {
        return path.chars().filter(character -> character == '/').count();
    }

    /** Reads a manifest, and throws one {@link BadInputException} with all validation errors if there are any. */
    public static Manifest read(Path file) {
        Manifest manifest = readCollectingErrors(MediaFile.of(file, file.toString()));
        if (!manifest.errors.isEmpty()) {
            throw new BadInputException(manifest.errors);
        }
        return manifest;
    }

    /** Reads a manifest, and returns the validation errors of its rows in {@link #errors} instead of throwing them. */
    public static Manifest readCollectingErrors(MediaFile file) {
        try {
            return ManifestReader.read(RowSource.of(file));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
