package dev.polyview.engine.descriptor;

import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.video.VideoReader;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Accumulates the feature rows of a video in half precision, which is their stored form, so that a long video needs no
 * single-precision copy in memory.
 */
public final class VideoFeatureBuffer {
    private final List<short[]> float16Rows = new ArrayList<>();
    private final DoubleStream.Builder timesSeconds = DoubleStream.builder();

    private final ByteArrayOutputStream personFlags = new ByteArrayOutputStream();

    /** Records whether the latest row shows the subject. It must be called for every row, or for none. */
    void addPersonFlag(boolean showsPerson) {
        personFlags.write(showsPerson ? 1 : 0);
    }

    /** Appends a copy of {@code row}. */
    void addRow(float[] row, double timeSeconds) {
        float16Rows.add(encodeFloat16(row));
        timesSeconds.add(timeSeconds);
    }

    public static short[] encodeFloat16(float[] row) {
        short[] float16Row = new short[row.length];
        for (int i = 0; i < float16Row.length; i++) {
            float16Row[i] = Float.floatToFloat16(row[i]);
        }
        return float16Row;
    }

    boolean isEmpty() {
        return float16Rows.isEmpty();
    }

    /**
     * Builds the result, and may be called only once. Unless {@code timed}, the nominal times are converted back to
     * frame numbers, so that the video is resampled in the same way as a table without timestamps.
     */
    FrameFeatures buildFeatures(boolean timed, int sourceFrameCount) {
        FrameTimestamps timestamps = timed
                ? FrameTimestamps.ofSeconds(timesSeconds.build().toArray())
                : FrameTimestamps.ofFrameNumbers(timesSeconds
                        .build()
                        .map(seconds -> Math.rint(seconds * VideoReader.DEFAULT_FRAME_RATE * 1e6) / 1e6)
                        .toArray());
        return FrameFeatures.ofVideo(float16Rows, personFlags.toByteArray(), timestamps, sourceFrameCount);
    }
}
