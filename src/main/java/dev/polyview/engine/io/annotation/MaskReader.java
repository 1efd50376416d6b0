package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.math.Indices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Reads person masks in any supported format, resampled to a requested size. Errors are prefixed with the mask's file
 * name, which distinguishes them from errors in the video.
 */
public final class MaskReader implements AutoCloseable {
    private final MaskFile mask;
    private final MaskSource source;

    public MaskReader(MaskFile mask, FrameSize videoSize) {
        this.mask = mask;
        try {
            source = openSource(mask, videoSize);
        } catch (BadInputException exception) {
            throw addMaskLocation(exception);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private static MaskSource openSource(MaskFile mask, FrameSize videoSize) throws IOException {
        return ArrayFile.isSupported(mask.file())
                ? new ArrayMaskSource(
                        MaskArrayCache.read(mask.file()).selectArray(mask),
                        videoSize,
                        mask.file().timeAxis())
                : VideoMaskSource.open(mask.file(), videoSize);
    }

    /**
     * Resamples one mask frame by nearest neighbour. Calls must have non-decreasing {@code frameIndex} values.
     *
     * @param foreground receives the row-major mask, which is true for the person's pixels
     * @return false, without writing {@code foreground}, if the masks end before {@code frameIndex}
     */
    public boolean read(long frameIndex, FrameSize size, boolean[] foreground) {
        try {
            if (!source.seekToFrame(frameIndex)) {
                return false;
            }
        } catch (BadInputException exception) {
            throw addMaskLocation(exception);
        }
        int[] sourceColumns = computeNearestIndices(size.width(), source.size().width());
        int[] sourceRows = computeNearestIndices(size.height(), source.size().height());
        for (int y = 0; y < sourceRows.length; y++) {
            for (int x = 0; x < sourceColumns.length; x++) {
                foreground[y * sourceColumns.length + x] = source.isPerson(sourceColumns[x], sourceRows[y]);
            }
        }
        invertIfBackgroundIsSet(size, foreground);
        return true;
    }

    /**
     * Inverts a mask that has a black person on a white background, as some tools write it. This case is detected
     * when most rows have both their first and last pixel set, because a person does not span the frame's width over
     * most of its height. A fully set mask is not inverted.
     */
    private static void invertIfBackgroundIsSet(FrameSize size, boolean[] foreground) {
        int width = size.width();
        long spanningRowCount = IntStream.range(0, size.height())
                .filter(y -> foreground[y * width] && foreground[(y + 1) * width - 1])
                .count();
        if (2 * spanningRowCount > size.height()
                && IntStream.range(0, foreground.length).anyMatch(pixel -> !foreground[pixel])) {
            for (int pixel = 0; pixel < foreground.length; pixel++) {
                foreground[pixel] = !foreground[pixel];
            }
        }
    }

    private static int[] computeNearestIndices(int outputLength, int sourceLength) {
        int[] indices = new int[outputLength];
        Arrays.setAll(indices, index -> Indices.computeBinCenter(index, outputLength, sourceLength));
        return indices;
    }

    private BadInputException addMaskLocation(BadInputException exception) {
        return exception.withLocation("mask " + MessageText.quote(mask.file().name()));
    }

    @Override
    public void close() {
        source.close();
    }
}
