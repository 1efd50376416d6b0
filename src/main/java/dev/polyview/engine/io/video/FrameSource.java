package dev.polyview.engine.io.video;

import org.bytedeco.ffmpeg.avutil.AVFrame;

/** A forward-only sequence of decoded frames in their stored size, orientation and pixel format. */
interface FrameSource extends AutoCloseable {
    /** Advances to the next frame, or returns false at the end of the input. */
    boolean readNextFrame();

    /** Returns the current frame. Each read overwrites the same instance. */
    AVFrame frame();

    /** Returns the time since the first frame: in seconds if {@link #hasTimestampsInSeconds}, and otherwise in frames. */
    double timestamp();

    boolean hasTimestampsInSeconds();

    /** Returns whether the format has so few colours that encoders dither it. */
    default boolean isDithered() {
        return false;
    }

    /** Returns the fraction of the input read so far, from 0 to 1, or 0 if the length of the input is unknown. */
    double fractionRead();

    @Override
    void close();
}
