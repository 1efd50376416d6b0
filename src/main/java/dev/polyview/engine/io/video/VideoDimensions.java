package dev.polyview.engine.io.video;

import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.array.LazyArray;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The size of a video file or an archive of images, found without decoding more than one frame.
 *
 * @param frameCount an upper bound on the number of frames that {@link VideoReader#open} returns
 * @param decoderBytes an estimate of the decoder's native memory
 */
public record VideoDimensions(FrameSize frameSize, long frameCount, long decoderBytes) {
    /** An 8-bit 4:2:0 picture has 1.5 bytes per pixel. This allows for motion vectors, padding and 10-bit samples. */
    private static final int PICTURE_BYTES_PER_PIXEL = 3;

    /** The reference and reordered pictures of a typical stream. Each decoder thread holds two more. */
    private static final int REFERENCE_PICTURE_COUNT = 6;

    /** An image with four 8-bit channels, and its predecessor. */
    static final int IMAGE_BYTES_PER_PIXEL = 8;

    public static VideoDimensions ofVideo(Path file) {
        try (VideoDemuxer demuxer = VideoDemuxer.open(file)) {
            FrameSize size = new FrameSize(
                    demuxer.codecParameters().width(), demuxer.codecParameters().height());
            Codecs.requireWithinPixelLimit(size);
            long frameCount = demuxer.countFrames();
            double retainedFraction = Math.min(1, demuxer.secondsPerFrame() / VideoReader.MIN_FRAME_INTERVAL_SECONDS);
            long pictureCount =
                    Math.min(frameCount, REFERENCE_PICTURE_COUNT + 2L * Codecs.selectThreadCount(size.pixelCount()));
            return new VideoDimensions(
                    size,
                    Math.min(VideoReader.MAX_FRAMES, (long) Math.ceil(frameCount * retainedFraction)),
                    pictureCount * PICTURE_BYTES_PER_PIXEL * size.pixelCount());
        }
    }

    public static VideoDimensions ofImageArchive(Path file) {
        FrameArchive archive = FrameArchive.open(file);
        try (FrameSource images = new ImageSequenceFrameSource(archive)) {
            images.readNextFrame();
            FrameSize size =
                    new FrameSize(images.frame().width(), images.frame().height());
            return new VideoDimensions(size, archive.frameCount(), (long) IMAGE_BYTES_PER_PIXEL * size.pixelCount());
        }
    }

    /** The decoded frames of an array are on the heap, so it has no decoder memory. */
    public static VideoDimensions ofArray(LazyArray array, @Nullable String timeAxis) {
        ArrayFrameSource.requireWithinValueLimit(array);
        int[] axes = AxisDetector.detectVideoAxes(array, timeAxis);
        return new VideoDimensions(
                new FrameSize(array.getAxisLength(axes[2]), array.getAxisLength(axes[1])),
                array.getAxisLength(axes[0]),
                0);
    }
}
