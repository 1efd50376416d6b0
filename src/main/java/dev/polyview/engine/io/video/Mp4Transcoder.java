package dev.polyview.engine.io.video;

import dev.polyview.engine.BadInputException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.DoublePredicate;

/** Re-encodes any supported video as an H.264 MP4 file that browsers can play. */
public final class Mp4Transcoder {
    private static final int MIN_LONGER_SIDE_PIXELS = 256;
    private static final int MAX_LONGER_SIDE_PIXELS = 640;
    private static final int NEUTRAL_CHROMA = 128;

    private Mp4Transcoder() {}

    /**
     * Writes the first contiguous run of frames that {@code timeFilter} accepts. The output starts at time 0 and has
     * the constant rate {@link VideoReader#DEFAULT_FRAME_RATE}, so frames are repeated or dropped as needed.
     *
     * @param timeFilter tests a frame's time in seconds
     */
    public static void transcode(VideoReader video, DoublePredicate timeFilter, Path outputFile) {
        FrameSize scaledSize = video.displaySize()
                .scaleToLongerSide(Math.clamp(
                        Math.max(
                                video.displaySize().width(), video.displaySize().height()),
                        MIN_LONGER_SIDE_PIXELS,
                        MAX_LONGER_SIDE_PIXELS));
        // VideoWriter requires even dimensions of at least 16 pixels.
        FrameSize outputSize =
                new FrameSize(Math.max(16, scaledSize.width() & ~1), Math.max(16, scaledSize.height() & ~1));
        byte[] frame = new byte[3 * outputSize.pixelCount()];
        // Depth video has no chroma planes, so their part of the buffer keeps this value.
        Arrays.fill(frame, (byte) NEUTRAL_CHROMA);
        try (VideoWriter writer = new VideoWriter(
                outputFile,
                outputSize.width(),
                outputSize.height(),
                VideoReader.DEFAULT_FRAME_RATE,
                VideoWriter.Profile.YUV_LOW_BITRATE)) {
            double startSeconds = Double.NaN;
            long writtenFrameCount = 0;
            while (video.readNextFrame()) {
                if (timeFilter.test(video.seconds())) {
                    startSeconds = Double.isNaN(startSeconds) ? video.seconds() : startSeconds;
                    long outputFrameIndex =
                            Math.round((video.seconds() - startSeconds) * VideoReader.DEFAULT_FRAME_RATE);
                    if (outputFrameIndex > VideoReader.MAX_FRAMES) {
                        throw new BadInputException(
                                "playback frame count %,d exceeds the maximum of %,d",
                                outputFrameIndex, VideoReader.MAX_FRAMES);
                    }
                    for (; writtenFrameCount < outputFrameIndex; writtenFrameCount++) {
                        writer.write(frame);
                    }
                    ByteBuffer planes = ByteBuffer.wrap(frame);
                    video.toYuvPlanes(outputSize).forEach(planes::put);
                } else if (!Double.isNaN(startSeconds)) {
                    break;
                }
            }
            writer.write(frame);
        }
    }
}
