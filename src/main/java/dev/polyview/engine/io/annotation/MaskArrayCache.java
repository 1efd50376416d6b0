package dev.polyview.engine.io.annotation;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.EntrySelector;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.array.LazyArray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** The three-dimensional arrays of one file as packed masks. {@link #read} caches recently used files. */
record MaskArrayCache(List<MaskArray> arrays) {
    /**
     * One file often contains the masks of a complete dataset. The key is the content hash and the extension, because
     * each copy of the file has a different path.
     */
    private static final Cache<String, MaskArrayCache> CACHE =
            Caffeine.newBuilder().maximumSize(4).softValues().build();

    static MaskArrayCache read(MediaFile file) throws IOException {
        return CACHE.get(
                computeSha256(file.path()) + MediaFile.parseExtension(file.name()),
                _ -> ArrayFile.withOpenFile(file, MaskArrayCache::packArrays));
    }

    private static MaskArrayCache packArrays(ArrayFile file) {
        List<LazyArray> candidates = file.arrays().stream()
                .filter(array -> array.axisCount() == MaskArray.AXIS_COUNT)
                .toList();
        if (candidates.isEmpty()) {
            throw new BadInputException("the file has no array of three axes: frames, height and width");
        }
        if (candidates.stream().mapToDouble(LazyArray::elementCount).sum() > MaskArray.MAX_VALUES) {
            throw new BadInputException(
                    "the file exceeds the maximum of %,d values; send the mask as a video", MaskArray.MAX_VALUES);
        }
        return new MaskArrayCache(candidates.stream().map(MaskArray::of).toList());
    }

    /**
     * Returns the array that {@code mask} names. If it names none, returns the only array, or else the array named
     * after the video.
     */
    MaskArray selectArray(MaskFile mask) {
        String arrayName = mask.file().entryName();
        return arrayName == null && arrays.size() == 1
                ? arrays.getFirst()
                : EntrySelector.selectByName(
                        requireNonNullElse(arrayName, mask.videoName()),
                        "array of three axes",
                        arrays,
                        array -> array.layout().name());
    }

    private static String computeSha256(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return DigestUtils.sha256Hex(input);
        }
    }
}
