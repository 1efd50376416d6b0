package dev.polyview.service.imports;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.service.storage.TempFiles;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows that describe an archive, read from its manifest file or derived from a path pattern.
 *
 * @param manifestPath the manifest's path in the archive, or null for a pattern
 */
record ImportManifest(
        List<Manifest.Row> rows,
        List<String> errors,
        @Nullable String manifestPath) {
    static ImportManifest of(ImportArchive archive, @Nullable String pattern) {
        if (pattern != null) {
            Manifest matched = new PathPattern(pattern).createManifest(archive.paths());
            return new ImportManifest(matched.rows(), matched.errors(), null);
        }
        String path = archive.findManifestPath();
        String name = FilenameUtils.getName(path);
        try (TempFiles tempFiles = new TempFiles()) {
            Manifest parsed = Manifest.readCollectingErrors(
                    MediaFile.of(archive.unpack(archive.findItem("", path), tempFiles), name));
            return new ImportManifest(
                    parsed.rows(),
                    parsed.errors().stream().map(error -> name + ": " + error).toList(),
                    path);
        } catch (BadInputException exception) {
            throw exception.withLocation(name);
        }
    }

    /** Returns the directory that the rows' paths are relative to. */
    String baseDirectory() {
        return manifestPath == null ? "" : manifestPath.substring(0, manifestPath.lastIndexOf('/') + 1);
    }

    String formatRowLocation(Manifest.Row row) {
        return manifestPath == null
                ? row.file()
                : manifestPath.substring(baseDirectory().length()) + ", line " + row.line();
    }

    String formatFileLocation(Manifest.Row row) {
        return manifestPath == null ? row.file() : row.file() + " (" + formatRowLocation(row) + ")";
    }
}
