package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.BoundedZip;
import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.ReproducibleZipOutputStream;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.service.storage.TempFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** An uploaded zip of recordings. Entries are unpacked only to temporary files, never under their own names. */
final class ImportArchive implements AutoCloseable {
    static final int MAX_ENTRIES = 500_000;
    private static final Pattern ABSOLUTE = Pattern.compile("([/\\\\]|[A-Za-z]:[/\\\\]).*");
    private static final Pattern SEPARATOR = Pattern.compile("[/\\\\]");

    /** A file, or a directory with a file for each frame. */
    record Item(String path, boolean isDirectory, long bytes) {}

    private final BoundedZip zip;
    private final TreeMap<String, ZipArchiveEntry> entries = new TreeMap<>();
    private final Map<String, List<String>> framesByDirectory;
    private final Map<String, List<String>> pathsByLowerCase;

    private ImportArchive(BoundedZip zip) {
        this.zip = zip;
        indexEntries();
        framesByDirectory = entries.keySet().stream()
                .filter(path -> path.contains("/") && FrameArchive.isFrameFile(path))
                .collect(Collectors.groupingBy(path -> path.substring(0, path.lastIndexOf('/'))));
        pathsByLowerCase = paths().stream().collect(Collectors.groupingBy(path -> path.toLowerCase(Locale.ROOT)));
    }

    static ImportArchive open(Path file) {
        BoundedZip zip = BoundedZip.open(file, MAX_ENTRIES);
        try {
            return new ImportArchive(zip);
        } catch (RuntimeException exception) {
            zip.close();
            throw exception;
        }
    }

    /** Returns the sorted paths of the files and of the frame directories. */
    List<String> paths() {
        return Stream.concat(entries.keySet().stream(), framesByDirectory.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Returns the files that are neither one of the items nor inside one. */
    List<String> findUnusedFiles(Collection<Item> used) {
        Set<String> unused = new TreeSet<>(entries.keySet());
        used.forEach(item -> listFiles(item.path).forEach(unused::remove));
        return List.copyOf(unused);
    }

    String findManifestPath() {
        return Manifest.findManifestPath(entries.keySet())
                .orElseThrow(
                        () -> new BadInputException(
                                "the archive has no manifest.csv: add one, or give a pattern such as {actor}/{label}_{take}_{view}.mp4"));
    }

    /** Resolves a path relative to {@code directory}. Case is ignored unless two entries differ only in case. */
    Item findItem(String directory, String relativePath) {
        String requestedPath = normalizePath(
                        ABSOLUTE.matcher(relativePath).matches() ? relativePath : directory + relativePath)
                .orElseThrow(() -> new BadInputException(
                        "'%s' is outside the archive; paths must be relative to the manifest", relativePath));
        List<String> caseInsensitiveMatches =
                pathsByLowerCase.getOrDefault(requestedPath.toLowerCase(Locale.ROOT), List.of());
        String path = caseInsensitiveMatches.size() == 1 ? caseInsensitiveMatches.getFirst() : requestedPath;
        if (listFiles(path).isEmpty()) {
            throw new BadInputException("the file '%s' is missing from the archive", relativePath);
        }
        return new Item(
                path,
                !entries.containsKey(path),
                listFiles(path).stream()
                        .mapToLong(file -> getEntry(file).getSize())
                        .sum());
    }

    /** Copies a file, or packs a frame directory into a separate zip. */
    Path unpack(Item item, TempFiles tempFiles) {
        return tempFiles.write(out -> {
            if (!item.isDirectory) {
                copyEntry(item.path, out);
                return;
            }
            try (ReproducibleZipOutputStream frameArchive = new ReproducibleZipOutputStream(out)) {
                for (String file : listFiles(item.path)) {
                    frameArchive.beginEntry(file.substring(item.path.length() + 1));
                    copyEntry(file, frameArchive);
                }
            }
        });
    }

    @Override
    public void close() {
        zip.close();
    }

    private List<String> listFiles(String path) {
        return entries.containsKey(path) ? List.of(path) : framesByDirectory.getOrDefault(path, List.of());
    }

    private ZipArchiveEntry getEntry(String path) {
        return requireNonNull(entries.get(path));
    }

    private void copyEntry(String path, OutputStream out) throws IOException {
        try (InputStream in = zip.openEntry(getEntry(path))) {
            in.transferTo(out);
        }
    }

    private void indexEntries() {
        List<String> errors = new ArrayList<>();
        for (ZipArchiveEntry entry : zip.fileEntries()) {
            Optional<String> path = normalizePath(decodeName(entry));
            if (path.isEmpty()) {
                errors.add("the archive's entry '%s' has a path outside the archive".formatted(entry.getName()));
            } else if (entries.put(path.get(), entry) != null) {
                errors.add("the archive contains '%s' twice".formatted(entry.getName()));
            }
        }
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
    }

    /** Windows encodes names in code page 437, the format's default. Other tools use UTF-8 without setting its flag. */
    private static String decodeName(ZipArchiveEntry entry) {
        return entry.getName().contains("?")
                ? new String(entry.getRawName(), Charset.forName("IBM437"))
                : entry.getName();
    }

    /** Returns empty if the path is absolute or leaves the archive. */
    private static Optional<String> normalizePath(String path) {
        Deque<String> segments = new ArrayDeque<>();
        for (String segment : SEPARATOR.split(Normalizer.normalize(path, Normalizer.Form.NFC), -1)) {
            if (segment.equals("..")) {
                if (segments.pollLast() == null) {
                    return Optional.empty();
                }
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                segments.addLast(segment);
            }
        }
        return ABSOLUTE.matcher(path).matches() ? Optional.empty() : Optional.of(String.join("/", segments));
    }
}
