package dev.polyview.engine.io.video;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import java.util.List;

/**
 * Reads a video file, a zip archive of numbered images or an array of images one frame at a time. Frames are returned
 * in display orientation, at the size that the caller requests.
 */
public final class VideoReader implements AutoCloseable {
    public static final int MAX_PIXELS = 8192 * 4320;
    public static final int MAX_FRAMES = 250_000;

    /** The frame rate, in frames per second, that is assumed for input without timestamps. */
    public static final double DEFAULT_FRAME_RATE = 25;

    /**
     * Video above 37.5 frames per second is decimated to about 19 to 37.5, so that the optical flow between consecutive
     * frames is comparable across videos.
     */
    public static final double MAX_FRAME_RATE = 37.5;

    static final double MIN_FRAME_INTERVAL_SECONDS = 1 / MAX_FRAME_RATE;

    private final FrameSource source;
    private final double minIntervalSeconds;
    private final FrameConverter converter;
    private long frameIndex = -1;
    private int retainedFrameCount;
    private double timestamp = Double.NEGATIVE_INFINITY;

    private VideoReader(FrameSource source, double minIntervalSeconds) {
        this.source = source;
        this.minIntervalSeconds = source.hasTimestampsInSeconds() ? minIntervalSeconds : 0;
        // The orientation and the pixel aspect ratio are reliable only after a frame has been decoded.
        if (!source.readNextFrame()) {
            throw new BadInputException("the video has no frames");
        }
        converter = new FrameConverter(source.frame(), source.isDithered());
    }

    /** Opens {@code file}, with decimation of video above 37.5 frames per second. */
    public static VideoReader open(MediaFile file) {
        return open(file, MIN_FRAME_INTERVAL_SECONDS);
    }

    public static VideoReader openWithoutDecimation(MediaFile file) {
        return open(file, 0);
    }

    private static VideoReader open(MediaFile file, double minIntervalSeconds) {
        FrameSource source = ArrayFile.isSupported(file)
                ? ArrayFile.withOpenFile(
                        file, arrays -> new ArrayFrameSource(arrays.selectArray(file), file.timeAxis()))
                : file.hasExtension("zip")
                        ? new ImageSequenceFrameSource(FrameArchive.open(file.path()))
                        : new VideoDecoder(VideoDemuxer.open(file.path()));
        try {
            return new VideoReader(source, minIntervalSeconds);
        } catch (RuntimeException exception) {
            source.close();
            throw exception;
        }
    }

    /** Returns the frame size after applying the orientation and the pixel aspect ratio. */
    public FrameSize displaySize() {
        return converter.displaySize();
    }

    /**
     * Returns the frame size after applying the orientation but not the pixel aspect ratio. Masks and bounding boxes
     * from other programs use these coordinates.
     */
    public FrameSize storedSize() {
        return converter.layout().storedSize();
    }

    public boolean hasTimestamps() {
        return source.hasTimestampsInSeconds();
    }

    /** Advances to the next frame that decimation retains, or returns false at the end of the input. */
    public boolean readNextFrame() {
        do {
            // The constructor has already decoded the first frame.
            if (frameIndex >= 0 && !source.readNextFrame()) {
                return false;
            }
            frameIndex++;
        } while (source.timestamp() - timestamp < minIntervalSeconds);
        if (++retainedFrameCount > MAX_FRAMES) {
            throw new BadInputException("the video exceeds the maximum of %,d frames; split the recording", MAX_FRAMES);
        }
        timestamp = source.timestamp();
        return true;
    }

    /** Returns the zero-based index of the current frame in the input, including frames dropped by decimation. */
    public long frameIndex() {
        return frameIndex;
    }

    /** Returns the time since the first frame. Input without timestamps is assumed to have {@link #DEFAULT_FRAME_RATE}. */
    public double seconds() {
        return hasTimestamps() ? timestamp : timestamp / DEFAULT_FRAME_RATE;
    }

    /** Returns the fraction of the input read so far, from 0 to 1, or 0 if the length of the input is unknown. */
    public double fractionRead() {
        return source.fractionRead();
    }

    /** Returns the converter of the current frame, which is the same instance for all frames. */
    public FrameConverter converter() {
        return converter;
    }

    /** See {@link FrameConverter#toGrayPlane}. */
    public byte[] toGrayPlane(FrameSize outputSize) {
        return converter.toGrayPlane(outputSize);
    }

    /** See {@link FrameConverter#toYuvPlanes}. */
    public List<byte[]> toYuvPlanes(FrameSize outputSize) {
        return converter.toYuvPlanes(outputSize);
    }

    @Override
    public void close() {
        converter.freeScalers();
        source.close();
    }
}
