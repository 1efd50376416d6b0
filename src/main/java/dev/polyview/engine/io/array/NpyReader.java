package dev.polyview.engine.io.array;

import dev.polyview.engine.io.BoundedZip;
import dev.polyview.engine.io.FileSignature;
import dev.polyview.engine.io.MediaFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** Opens a NumPy .npy file, or an .npz archive of such files as written by {@code numpy.savez}. */
final class NpyReader {

    private NpyReader() {}

    static <R> R withOpenFile(MediaFile file, Function<ArrayFile, R> action) throws IOException {
        if (file.hasExtension("npz")) {
            return withOpenNpz(file.path(), action);
        }
        FileSignature.NPY.rejectMismatch(file.path());
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file.path()))) {
            NpyHeader header = NpyHeader.read(in);
            LazyArray array = header.toLazyArray("", Files.size(file.path()), () -> in);
            return action.apply(new ArrayFile(List.of(array)));
        }
    }

    private static <R> R withOpenNpz(Path file, Function<ArrayFile, R> action) throws IOException {
        FileSignature.ZIP.rejectMismatch(file);
        try (BoundedZip zip = BoundedZip.open(file, ArrayFile.MAX_ARRAYS)) {
            List<LazyArray> arrays = new ArrayList<>();
            for (ZipArchiveEntry entry : zip.fileEntries()) {
                String name = entry.getName().replaceFirst("\\.npy$", "");
                try (InputStream in = zip.openEntry(entry)) {
                    NpyHeader header = NpyHeader.read(in);
                    // Non-numeric arrays, such as column names, are skipped. A non-numeric array that is the only entry
                    // is rejected instead, so that the error names its dtype.
                    // rejected instead, so that the error names its type.
                    if (NpyType.isNumeric(header.typeString())
                            || zip.fileEntries().size() == 1) {
                        arrays.add(header.toLazyArray(name, entry.getSize(), () -> skipHeader(zip.openEntry(entry))));
                    }
                }
            }
            return action.apply(new ArrayFile(arrays));
        }
    }

    private static InputStream skipHeader(InputStream in) {
        try {
            NpyHeader.read(in);
            return in;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
