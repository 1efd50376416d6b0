package dev.polyview.engine.descriptor;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.table.FrameTimestamps.Notation;
import dev.polyview.engine.io.table.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * The per-frame features of one recording. No mean or norm over time has been applied, so a {@link Clip} can select any
 * frame range. The features are held in their serialised form, so a file yields identical values whether it was just
 * extracted or was loaded from the database.
 *
 * <p>The serialised form is stored in databases and backups, and must not change. It is little-endian and unpadded:
 *
 * <pre>
 * int32                    format version, 1
 * int32                    kind: 0 for video, 1 for a table, 2 for video with person flags
 * int32                    frameCount
 * int32                    featureCount
 * int32                    nameCount: featureCount, or 0 if the columns are unnamed
 * int32                    missingCellCount
 * int32                    sourceFrameCount
 * int32                    timestamp unit: 1 for seconds, 0 for frame numbers
 * nameCount times:
 *   int32                  byteCount
 *   byte[byteCount]        column name in UTF-8
 * float64[frameCount]      timestamps
 * float64[featureCount]    column origins (see {@link FeatureMatrix}); 0 for video
 * frameCount times:
 *   float16[featureCount]  offsets from the origins, for video
 *   float32[featureCount]  offsets from the origins, for a table
 * byte[frameCount]         only for kind 2: 1 if the frame shows the subject, otherwise 0
 * a trailer, only if either value is not 0:
 *   int32                  timestamp notation: 1 for Unix time, 2 for dates or times of day, otherwise 0
 *   int32                  the number of omitted label columns, followed by their names as above
 * </pre>
 */
public final class FrameFeatures {
    private static final int FORMAT_VERSION = 1;
    private static final int HEADER_INT_COUNT = 8;
    private static final int KIND_VIDEO = 0;
    private static final int KIND_TABLE = 1;
    private static final int KIND_TRACKED_VIDEO = 2;
    private static final List<Notation> NOTATIONS_BY_CODE =
            List.of(Notation.OTHER, Notation.UNIX_TIME, Notation.DATE_TIME);

    private final byte[] bytes;
    private final FeatureSchema featureSchema;
    private final FrameTimestamps timestamps;
    private final int missingCellCount;
    private final int sourceFrameCount;
    private final DMatrixRMaj origin;
    private final List<String> labelColumnNames;

    /** The index in {@code bytes} at which the first frame's values start. */
    private final int frameDataPosition;

    /** The index in {@code bytes} after the last frame's values. */
    private final int frameDataEnd;

    private final boolean hasPersonFlags;

    /** Parses the serialised form. {@code bytes} is retained without copying, and frames are decoded on demand. */
    public FrameFeatures(byte[] bytes) {
        this.bytes = bytes;
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        int formatVersion = buffer.getInt();
        if (formatVersion != FORMAT_VERSION) {
            throw new IllegalStateException(
                    "frame features have format version %d, but only version %d is supported; upgrade Polyview"
                            .formatted(formatVersion, FORMAT_VERSION));
        }
        int kindCode = buffer.getInt();
        ViewKind kind = kindCode == KIND_TABLE ? ViewKind.TABLE : ViewKind.VIDEO;
        hasPersonFlags = kindCode == KIND_TRACKED_VIDEO;
        int frameCount = buffer.getInt();
        int featureCount = buffer.getInt();
        int nameCount = buffer.getInt();
        missingCellCount = buffer.getInt();
        sourceFrameCount = buffer.getInt();
        boolean inSeconds = buffer.getInt() == 1;
        featureSchema = new FeatureSchema(kind, featureCount, readNames(buffer, nameCount));
        double[] times = readDoubles(buffer, frameCount);
        origin = DMatrixRMaj.wrap(1, featureCount, readDoubles(buffer, featureCount));
        frameDataPosition = buffer.position();
        frameDataEnd = frameDataPosition + getBytesPerValue(kind) * frameCount * featureCount;
        boolean hasTrailer = buffer.position(frameDataEnd + (hasPersonFlags ? frameCount : 0))
                .hasRemaining();
        Notation notation = hasTrailer ? NOTATIONS_BY_CODE.get(buffer.getInt()) : Notation.OTHER;
        labelColumnNames = hasTrailer ? readNames(buffer, buffer.getInt()) : List.of();
        timestamps = inSeconds ? FrameTimestamps.ofSeconds(times, notation) : FrameTimestamps.ofFrameNumbers(times);
    }

    static FrameFeatures ofTable(Table table, FeatureMatrix features, int missingCellCount) {
        FrameTimestamps timestamps = table.timestamps();
        return encodeFeatures(
                ViewKind.TABLE,
                table.columnNames(),
                table.labelColumnNames(),
                features.origin(),
                timestamps,
                missingCellCount,
                timestamps.frameCount(),
                /* personFlags= */ new byte[0],
                buffer -> buffer.asFloatBuffer()
                        .put(features.offsets().data, 0, features.offsets().getNumElements()));
    }

    /** {@code personFlags} is empty if no person was searched for. */
    public static FrameFeatures ofVideo(
            List<short[]> float16Rows, byte[] personFlags, FrameTimestamps timestamps, int sourceFrameCount) {
        return encodeFeatures(
                ViewKind.VIDEO,
                List.of(),
                List.of(),
                new DMatrixRMaj(1, float16Rows.getFirst().length),
                timestamps,
                0,
                sourceFrameCount,
                personFlags,
                buffer -> float16Rows.forEach(buffer.asShortBuffer()::put));
    }

    private static FrameFeatures encodeFeatures(
            ViewKind kind,
            List<String> names,
            List<String> labelColumnNames,
            DMatrixRMaj origin,
            FrameTimestamps timestamps,
            int missingCellCount,
            int sourceFrameCount,
            byte[] personFlags,
            Consumer<ByteBuffer> frameDataWriter) {
        byte[] encodedNames = encodeNames(names);
        byte[] encodedLabelNames = encodeNames(labelColumnNames);
        boolean hasTrailer = timestamps.notation() != Notation.OTHER || !labelColumnNames.isEmpty();
        int trailerPosition = Integer.BYTES * HEADER_INT_COUNT
                + encodedNames.length
                + Double.BYTES * (timestamps.frameCount() + origin.numCols)
                + getBytesPerValue(kind) * timestamps.frameCount() * origin.numCols
                + personFlags.length;
        ByteBuffer buffer = ByteBuffer.allocate(
                        trailerPosition + (hasTrailer ? 2 * Integer.BYTES + encodedLabelNames.length : 0))
                .order(LITTLE_ENDIAN);
        buffer.putInt(FORMAT_VERSION)
                .putInt(kind == ViewKind.TABLE ? KIND_TABLE : personFlags.length > 0 ? KIND_TRACKED_VIDEO : KIND_VIDEO)
                .putInt(timestamps.frameCount())
                .putInt(origin.numCols)
                .putInt(names.size())
                .putInt(missingCellCount)
                .putInt(sourceFrameCount)
                .putInt(timestamps.isInSeconds() ? 1 : 0);
        buffer.put(encodedNames);
        for (int frameIndex = 0; frameIndex < timestamps.frameCount(); frameIndex++) {
            buffer.putDouble(timestamps.getTimestamp(frameIndex));
        }
        Arrays.stream(origin.data).forEach(buffer::putDouble);
        frameDataWriter.accept(buffer);
        buffer.put(trailerPosition - personFlags.length, personFlags);
        if (hasTrailer) {
            buffer.position(trailerPosition)
                    .putInt(NOTATIONS_BY_CODE.indexOf(timestamps.notation()))
                    .putInt(labelColumnNames.size())
                    .put(encodedLabelNames);
        }
        return new FrameFeatures(buffer.array());
    }

    /** Returns the serialised form. The array is not a copy, and must not be modified. */
    public byte[] bytes() {
        return bytes;
    }

    /** Returns the file's columns that are omitted because they contain labels, ids or comments. */
    public List<String> labelColumnNames() {
        return labelColumnNames;
    }

    /** Returns the length of {@link #bytes} without the optional trailer, which describes the file and not its frames. */
    public int getLengthWithoutTrailer() {
        return frameDataEnd + (hasPersonFlags ? timestamps.frameCount() : 0);
    }

    /** Returns the warning that reports one of the {@link #labelColumnNames}. */
    public static String describeLabelColumn(String view, String column) {
        return "The column '%s' of view '%s' is not used where its name and values are those of a label, an id or a comment."
                .formatted(column, view);
    }

    public FeatureSchema featureSchema() {
        return featureSchema;
    }

    public FrameTimestamps timestamps() {
        return timestamps;
    }

    /** Returns the number of table cells that were missing before imputation, or 0 for video. */
    public int missingCellCount() {
        return missingCellCount;
    }

    /**
     * Returns the number of frames in the source file. It exceeds the number of timestamps if frames were dropped, for
     * example by the decimation of a video with a high frame rate.
     */
    public int sourceFrameCount() {
        return sourceFrameCount;
    }

    public boolean hasPersonFlags() {
        return hasPersonFlags;
    }

    /** Requires {@link #hasPersonFlags}. */
    public boolean showsPerson(int frameIndex) {
        return bytes[frameDataEnd + frameIndex] != 0;
    }

    /** Decodes the frames from {@code startIndex} (inclusive) to {@code endIndex} (exclusive). */
    public FeatureMatrix decodeFrames(int startIndex, int endIndex) {
        FMatrixRMaj offsets = new FMatrixRMaj(endIndex - startIndex, featureSchema.featureCount());
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        buffer.position(
                frameDataPosition + getBytesPerValue(featureSchema.kind()) * startIndex * featureSchema.featureCount());
        if (featureSchema.kind() == ViewKind.VIDEO) {
            short[] float16Values = new short[offsets.data.length];
            buffer.asShortBuffer().get(float16Values);
            decodeFloat16(float16Values, offsets.data);
        } else {
            buffer.asFloatBuffer().get(offsets.data);
        }
        return new FeatureMatrix(offsets, origin);
    }

    private static int getBytesPerValue(ViewKind kind) {
        return kind == ViewKind.VIDEO ? Short.BYTES : Float.BYTES;
    }

    static void decodeFloat16(short[] source, float[] target) {
        for (int i = 0; i < source.length; i++) {
            target[i] = Float.float16ToFloat(source[i]);
        }
    }

    private static double[] readDoubles(ByteBuffer buffer, int valueCount) {
        double[] values = new double[valueCount];
        buffer.asDoubleBuffer().get(values);
        buffer.position(buffer.position() + Double.BYTES * valueCount);
        return values;
    }

    private static byte[] encodeNames(List<String> names) {
        List<byte[]> encodedNames =
                names.stream().map(name -> name.getBytes(UTF_8)).toList();
        ByteBuffer buffer = ByteBuffer.allocate(encodedNames.stream()
                        .mapToInt(name -> Integer.BYTES + name.length)
                        .sum())
                .order(LITTLE_ENDIAN);
        encodedNames.forEach(name -> buffer.putInt(name.length).put(name));
        return buffer.array();
    }

    private static List<String> readNames(ByteBuffer buffer, int nameCount) {
        List<String> names = new ArrayList<>();
        while (names.size() < nameCount) {
            byte[] encodedName = new byte[buffer.getInt()];
            buffer.get(encodedName);
            names.add(new String(encodedName, UTF_8));
        }
        return List.copyOf(names);
    }
}
