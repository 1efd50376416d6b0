package dev.polyview.client;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.BoundedZip;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ReproducibleZipOutputStream;
import dev.polyview.engine.io.annotation.Manifest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Zips a directory for an import. The same files always give the same bytes. */
public final class DirectoryArchiver {
    private final Path root;
    private final Set<Path> files = new TreeSet<>();

    /**
     * With {@code useManifest}, includes the manifest and the files that it lists. Otherwise includes all files except
     * ignored metadata.
     */
    public DirectoryArchiver(Path directory, boolean useManifest) throws IOException {
        root = directory.toRealPath();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new FileCollector());
        if (useManifest) {
            List<String> names = files.stream().map(this::toEntryName).toList();
            String manifest = Manifest.findManifestPath(names)
                    .orElseThrow(() -> new BadInputException(
                            "%s has no manifest.csv. Add one, or give a --pattern such as '{actor}/{label}_{take}_{view}.mp4'.",
                            directory));
            retainListedFiles(root.resolve(requireDecodedName(manifest)));
        }
        files.forEach(file -> requireDecodedName(toEntryName(file)));
    }

    public long computeTotalBytes() {
        return files.stream().mapToLong(file -> file.toFile().length()).sum();
    }

    public void writeTo(OutputStream out) throws IOException {
        try (ReproducibleZipOutputStream zip = new ReproducibleZipOutputStream(out)) {
            for (Path file : files) {
                zip.beginEntry(toEntryName(file));
                Files.copy(file, zip);
            }
        }
    }

    private String toEntryName(Path file) {
        return root.relativize(file).toString();
    }

    /** The JVM substitutes U+FFFD for each byte that it cannot decode, which would corrupt or merge actors and labels. */
    private static String requireDecodedName(String name) {
        if (name.contains("\uFFFD")) {
            throw new BadInputException(
                    "The file name '%s' is not valid %s, the encoding of the locale. Rename the file, or set LC_ALL to a locale with its encoding.",
                    name, System.getProperty("native.encoding"));
        }
        return name;
    }

    /** Matches names case-insensitively, as the import does. The import reports any errors in the manifest. */
    private void retainListedFiles(Path manifest) {
        Set<String> listedPaths =
                Manifest.readCollectingErrors(
                                MediaFile.of(manifest, manifest.getFileName().toString()))
                        .rows()
                        .stream()
                        .flatMap(Manifest.Row::referencedPaths)
                        .map(name -> normalizePath(manifest.resolveSibling(name)))
                        .collect(Collectors.toSet());
        files.removeIf(file -> !file.equals(manifest)
                && !listedPaths.contains(normalizePath(file))
                && !listedPaths.contains(normalizePath(requireNonNull(file.getParent()))));
    }

    private static String normalizePath(Path path) {
        return Normalizer.normalize(path.normalize().toString(), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT);
    }

    /** Skips ignored directories, which may be huge or unreadable. */
    private final class FileCollector extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return isIgnoredDirectory(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && !BoundedZip.isIgnoredPath(toEntryName(file))) {
                files.add(file);
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path directory, IOException exception) throws IOException {
            return isIgnoredDirectory(directory)
                    ? FileVisitResult.CONTINUE
                    : super.visitFileFailed(directory, exception);
        }

        private boolean isIgnoredDirectory(Path directory) {
            return BoundedZip.isIgnoredPath(toEntryName(directory) + "/");
        }
    }
}
