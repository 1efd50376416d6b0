package dev.polyview.testsupport;

import dev.polyview.engine.io.annotation.Manifest;
import java.nio.file.Files;
import java.nio.file.Path;

/** The public data sets in the directory that POLYVIEW_DATA names. */
public final class PublicDatasets {
    private PublicDatasets() {}

    /** Skips the calling test if the directory is missing, or fails it if CI is set. */
    public static Path getDirectory(String name) {
        String root = System.getenv("POLYVIEW_DATA");
        Prerequisites.require(
                root != null && Files.isDirectory(Path.of(root, name)),
                "the directory '%s' in POLYVIEW_DATA".formatted(name));
        return Path.of(root, name);
    }

    /** If an action was recorded twice, the clip is the first recording. */
    public static String getWeizmannMask(Manifest.Row row) {
        return "masks.mat#" + row.sequence() + (row.sequence().matches("lena_(run|skip|walk)") ? "1" : "");
    }
}
