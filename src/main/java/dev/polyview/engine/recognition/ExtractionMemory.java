package dev.polyview.engine.recognition;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.MotionGrid;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.descriptor.ViewKindDetector;
import dev.polyview.engine.io.BoundedZip;
import dev.polyview.engine.io.ByteHistogram;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.array.LazyArray;
import dev.polyview.engine.io.table.TableLimits;
import dev.polyview.engine.io.video.VideoDimensions;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PersonTracker;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * An estimate of the memory that {@link FeatureExtractor} needs for a file, from its header or its delimiters.
 *
 * @param featureBytes the heap that the resulting features occupy
 * @param workingBytes the additional heap during the extraction
 * @param nativeBytes the memory of the video decoders and the pose model, which is outside the heap
 */
public record ExtractionMemory(long featureBytes, long workingBytes, long nativeBytes) {
    public static final ExtractionMemory NONE = new ExtractionMemory(0, 0, 0);

    /** A parser's buffer of doubles with up to twice the needed capacity, and the selected columns as doubles. */
    private static final int TABLE_WORKING_BYTES_PER_CELL = 3 * Double.BYTES - Float.BYTES;

    /** Line numbers, row indices and the statistics of the timestamps. */
    private static final int TABLE_WORKING_BYTES_PER_ROW = 80;

    /** A timestamp, both serialised and parsed. */
    private static final int FEATURE_BYTES_PER_FRAME = 2 * Double.BYTES;

    /** The length of {@code <c r="A1"><v>1</v></c>}. */
    private static final int WORKSHEET_BYTES_PER_CELL = 22;

    private static final int JSON_BYTES_PER_CELL = 4;
    private static final int MAX_ZIP_ENTRIES = 250_000;

    /** The most frames that {@link PersonTracker} buffers, each with up to three planes. */
    private static final int TRACKED_FRAME_COUNT = 270;

    /** The interpreters of the detector and the landmark network, with their inputs and packed weights. */
    private static final long POSE_MODEL_BYTES = 64 << 20;

    private static final int ARRAY_COMPRESSION_RATIO = 8;
    private static final long MAX_MAT_FILE_BYTES = 256_000_000;

    /** Returns the heap that {@link #of} itself needs. A MAT-file is decompressed completely to find its arrays. */
    public static long estimateProbeBytes(MediaFile file) {
        return file.hasExtension("mat") ? estimateUnpackedArrayBytes(file) : 0;
    }

    public static ExtractionMemory of(MediaFile file, PersonAnnotations annotations) {
        return ofFile(file)
                .plus(
                        annotations.mask() == null
                                ? NONE
                                : ofMask(annotations.mask().file()))
                .plus(annotations.boxes() == null ? NONE : ofFile(annotations.boxes()));
    }

    public ExtractionMemory plus(ExtractionMemory other) {
        return new ExtractionMemory(
                featureBytes + other.featureBytes, workingBytes + other.workingBytes, nativeBytes + other.nativeBytes);
    }

    /** Returns the peak of extracting all files and retaining their features, with at most {@code concurrency} at once. */
    public static ExtractionMemory combine(List<ExtractionMemory> files, int concurrency) {
        if (files.size() <= concurrency) {
            return files.stream().reduce(NONE, ExtractionMemory::plus);
        }
        return new ExtractionMemory(
                files.stream().mapToLong(ExtractionMemory::featureBytes).sum(),
                sumLargest(files, ExtractionMemory::workingBytes, concurrency),
                sumLargest(files, ExtractionMemory::nativeBytes, concurrency));
    }

    public long heapBytes() {
        return featureBytes + workingBytes;
    }

    private static long sumLargest(List<ExtractionMemory> files, ToLongFunction<ExtractionMemory> size, int count) {
        return files.stream()
                .mapToLong(size)
                .sorted()
                .skip(files.size() - count)
                .sum();
    }

    private static ExtractionMemory ofFile(MediaFile file) {
        try {
            if (ArrayFile.isSupported(file)) {
                return ArrayFile.withOpenFile(file, arrays -> ofArray(arrays.selectArray(file), file));
            }
            if (ViewKindDetector.detectKind(file) == ViewKind.VIDEO) {
                return ofVideo(
                        file.hasExtension("zip")
                                ? VideoDimensions.ofImageArchive(file.path())
                                : VideoDimensions.ofVideo(file.path()));
            }
            return file.hasExtension("zip", "xlsx") ? ofZippedTable(file) : ofTextTable(file);
        } catch (BadInputException _) {
            // The extraction reports the error, with the file's location.
            return NONE;
        }
    }

    /** A mask array is not opened, because one file often has the masks of all videos, and is cached. */
    private static ExtractionMemory ofMask(MediaFile file) {
        return ArrayFile.isSupported(file)
                ? new ExtractionMemory(0, estimateUnpackedArrayBytes(file), 0)
                : new ExtractionMemory(0, 0, ofFile(file).nativeBytes);
    }

    private static long estimateUnpackedArrayBytes(MediaFile file) {
        long fileBytes = file.path().toFile().length();
        return Math.min(MAX_MAT_FILE_BYTES, file.hasExtension("npy") ? fileBytes : ARRAY_COMPRESSION_RATIO * fileBytes);
    }

    private static ExtractionMemory ofArray(LazyArray array, MediaFile file) {
        long valueCount = (long) Math.min(Integer.MAX_VALUE, array.elementCount());
        long openFileBytes = file.hasExtension("mat") ? Math.min(MAX_MAT_FILE_BYTES, Double.BYTES * valueCount) : 0;
        if (AxisDetector.isVideo(array)) {
            return ofVideo(VideoDimensions.ofArray(array, file.timeAxis()))
                    .plus(new ExtractionMemory(0, openFileBytes + Short.BYTES * valueCount, 0));
        }
        long longestAxis =
                array.shape().stream().mapToLong(Long::longValue).max().orElse(0);
        return ofTable(longestAxis, valueCount).plus(new ExtractionMemory(0, openFileBytes / 2, 0));
    }

    private static ExtractionMemory ofTextTable(MediaFile file) {
        ByteHistogram histogram = ByteHistogram.of(file.path());
        if (file.hasExtension("json", "jsonl", "ndjson")) {
            // A table with one property for each column has no token that marks a row.
            long cellCount = histogram.getMaxCount(",") + histogram.getMaxCount("\n") + 1;
            return ofTable(cellCount, cellCount);
        }
        long rowCount = histogram.getMaxCount("\n\r") + 1;
        return ofTable(rowCount, rowCount + histogram.getMaxCount(",;\t| "));
    }

    private static ExtractionMemory ofZippedTable(MediaFile file) {
        try (BoundedZip zip = BoundedZip.open(file.path(), MAX_ZIP_ENTRIES)) {
            long unpackedBytes = zip.fileEntries().stream()
                    .mapToLong(entry -> Math.clamp(entry.getSize(), 0, Integer.MAX_VALUE))
                    .sum();
            return file.hasExtension("zip")
                    ? ofTable(zip.fileEntries().size(), unpackedBytes / JSON_BYTES_PER_CELL)
                    : ofTable(unpackedBytes / WORKSHEET_BYTES_PER_CELL, unpackedBytes / WORKSHEET_BYTES_PER_CELL);
        }
    }

    /** The readers reject a table as soon as it exceeds the limits, so they also bound its memory. */
    private static ExtractionMemory ofTable(long rowCount, long cellCount) {
        long rows = Math.clamp(rowCount, 0, TableLimits.MAX_FRAMES);
        long cells = Math.clamp(cellCount, 0, TableLimits.MAX_CELLS);
        return new ExtractionMemory(
                Float.BYTES * cells + FEATURE_BYTES_PER_FRAME * rows,
                TABLE_WORKING_BYTES_PER_CELL * cells + TABLE_WORKING_BYTES_PER_ROW * rows,
                0);
    }

    /** The features are accumulated and then serialised, and are later decoded to single precision. */
    private static ExtractionMemory ofVideo(VideoDimensions video) {
        boolean isTracked = !PersonTracker.isTightCrop(video.frameSize(), PersonAnnotations.NONE);
        long featureBytes = video.frameCount()
                * (Short.BYTES * (isTracked ? VideoTerm.STORED_FEATURE_COUNT : MotionGrid.FEATURE_COUNT)
                        + FEATURE_BYTES_PER_FRAME
                        + 1);
        long trackerBytes = PersonTracker.computeTrackingSize(video.frameSize()).pixelCount()
                * (3 * Math.min(video.frameCount(), TRACKED_FRAME_COUNT) + PersonTracker.WORKING_PLANE_COUNT);
        return new ExtractionMemory(
                featureBytes,
                Math.max(trackerBytes + featureBytes, 3 * featureBytes),
                video.decoderBytes() + (isTracked ? POSE_MODEL_BYTES : 0));
    }
}
