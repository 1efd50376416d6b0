package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.EntrySelector;
import dev.polyview.engine.io.MediaFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;

/** The numeric arrays of an open NumPy or MATLAB file. */
public record ArrayFile(List<LazyArray> arrays) {
    public static final int MAX_ARRAYS = 10_000;

    public static boolean isSupported(MediaFile file) {
        return file.hasExtension("npy", "npz", "mat");
    }

    /** Opens {@code file}, applies {@code action} and closes the file. Arrays are readable only in {@code action}. */
    public static <R> R withOpenFile(MediaFile file, Function<ArrayFile, R> action) {
        try {
            return file.hasExtension("mat")
                    ? MatReader.withOpenFile(file.path(), action)
                    : NpyReader.withOpenFile(file, action);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    /**
     * Returns the array that {@link MediaFile#entryName()} names. Without a name, returns the only candidate,
     * preferring multidimensional arrays to vectors, and vectors to scalars.
     *
     * @throws BadInputException if there is no candidate or more than one
     */
    public LazyArray selectArray(MediaFile file) {
        if (file.entryName() != null) {
            return EntrySelector.selectByName(file.entryName(), "array", arrays, LazyArray::name);
        }
        List<LazyArray> candidates = EntrySelector.filterOrAll(
                EntrySelector.filterOrAll(arrays, array -> array.elementCount() > 1),
                array -> array.shape().stream().filter(length -> length > 1).count() > 1);
        if (candidates.isEmpty()) {
            throw new BadInputException("the file contains no numeric array in any variable or struct field");
        }
        if (candidates.size() > 1) {
            throw new BadInputException(
                    "the file contains several arrays; append #NAME to the file name, where NAME is one of %s",
                    EntrySelector.formatNames(candidates, LazyArray::name));
        }
        return candidates.getFirst();
    }
}
