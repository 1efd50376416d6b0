package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.array.LazyArray;
import dev.polyview.engine.io.video.FrameSize;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads masks from an array of shape [frames, height, width] or [height, width, frames]. The video's frame size
 * determines the layout; if both layouts match, {@link AxisDetector} determines it.
 */
final class ArrayMaskSource implements MaskSource {
    private final BitSet foreground;
    private final FrameSize size;
    private final int frameCount;
    private final int frameStride;
    private final int rowStride;
    private final int columnStride;
    private int frameOffset;

    ArrayMaskSource(MaskArray mask, FrameSize videoSize, @Nullable String timeAxis) {
        LazyArray array = mask.layout();
        boolean timeFirst = videoSize.equals(new FrameSize(array.getAxisLength(2), array.getAxisLength(1)));
        boolean timeLast = videoSize.equals(new FrameSize(array.getAxisLength(1), array.getAxisLength(0)));
        if (timeFirst && timeLast) {
            timeFirst = AxisDetector.detectVideoAxes(array, timeAxis)[0] == 0;
            timeLast = !timeFirst;
        }
        if (!timeFirst && !timeLast) {
            throw new BadInputException(
                    "the array has shape %s, but the video's frame size requires [frames, %d, %d] or [%d, %d, frames]",
                    array.shape(), videoSize.height(), videoSize.width(), videoSize.height(), videoSize.width());
        }
        foreground = mask.foreground();
        size = videoSize;
        frameCount = array.getAxisLength(timeFirst ? 0 : 2);
        frameStride = array.getStride(timeFirst ? 0 : 2);
        rowStride = array.getStride(timeFirst ? 1 : 0);
        columnStride = array.getStride(timeFirst ? 2 : 1);
    }

    @Override
    public FrameSize size() {
        return size;
    }

    @Override
    public boolean seekToFrame(long frameIndex) {
        frameOffset = (int) frameIndex * frameStride;
        return frameIndex < frameCount;
    }

    @Override
    public boolean isPerson(int x, int y) {
        return foreground.get(frameOffset + y * rowStride + x * columnStride);
    }
}
