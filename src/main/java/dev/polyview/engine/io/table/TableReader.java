package dev.polyview.engine.io.table;

import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.text.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;

/** The entry point for reading sensor and pose tables. It selects the parser by file extension. */
public final class TableReader {
    private static final Set<String> EXTENSIONS =
            Set.of("csv", "tsv", "txt", "tab", "dat", "xlsx", "json", "jsonl", "ndjson", "npy", "npz", "mat");

    private TableReader() {}

    public static boolean isSupported(String fileName) {
        return EXTENSIONS.contains(MediaFile.parseExtension(fileName));
    }

    /** Reads the table, and separates its timestamps from its features. */
    public static Table read(MediaFile file) {
        return ArrayFile.isSupported(file) ? ArrayTableReader.read(file) : ColumnClassifier.toTable(readRaw(file));
    }

    /** Reads all columns without classifying them. */
    public static RawTable readRaw(MediaFile file) {
        if (ArrayFile.isSupported(file)) {
            return RawTable.of(
                    List.of(),
                    ArrayFile.withOpenFile(
                            file,
                            arrayFile -> ArrayTableReader.readMatrix(arrayFile.selectArray(file), file.timeAxis())));
        }
        if (file.hasExtension("zip")) {
            try (FrameArchive archive = FrameArchive.open(file.path())) {
                return JsonTableReader.read(archive);
            }
        }
        try {
            return file.hasExtension("json", "jsonl", "ndjson")
                    ? JsonTableReader.read(file.path())
                    : TextTableReader.read(RowSource.of(file));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
