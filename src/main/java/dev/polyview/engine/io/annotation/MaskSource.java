package dev.polyview.engine.io.annotation;

import dev.polyview.engine.io.video.FrameSize;

/** A sequence of binary person masks at their stored resolution, independent of the file format. */
interface MaskSource extends AutoCloseable {
    FrameSize size();

    /** Seeks forwards to {@code frameIndex}, or returns false if the masks end before that frame. */
    boolean seekToFrame(long frameIndex);

    boolean isPerson(int x, int y);

    @Override
    default void close() {}
}
