package dev.polyview.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.video.FrameSize;
import java.awt.image.BufferedImage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacv.FFmpegFrameRecorder;
import org.bytedeco.javacv.Frame;

/** Writes small synthetic greyscale videos and images. */
public final class VideoFixtures {
    public static final int FRAME_COUNT = 50;

    private VideoFixtures() {}

    /** A grey level from 0 to 255 as a function of normalised image coordinates and the time in seconds. */
    public interface IntensityFunction {
        double evaluate(double x, double y, double seconds);
    }

    /** Returns a sinusoidal texture that moves at a constant velocity, in frame widths and heights per second. */
    public static IntensityFunction createMovingTexture(double velocityX, double velocityY) {
        return (x, y, seconds) ->
                128 + 50 * Math.sin(20 * (x - velocityX * seconds)) + 50 * Math.cos(26 * (y - velocityY * seconds));
    }

    /**
     * Encodes {@link #FRAME_COUNT} frames, at 96 x 128 pixels and 25 frames per second unless {@code configureRecorder}
     * overrides these settings.
     */
    public static Path writeVideo(
            Path file, String codec, IntensityFunction intensity, Consumer<FFmpegFrameRecorder> configureRecorder)
            throws IOException {
        try (FFmpegFrameRecorder recorder = new FFmpegFrameRecorder(file.toFile(), 96, 128)) {
            avutil.av_log_set_level(avutil.AV_LOG_QUIET);
            recorder.setVideoCodecName(codec);
            recorder.setFrameRate(25);
            recorder.setVideoBitrate(2_000_000);
            configureRecorder.accept(recorder);
            recorder.start();
            int width = recorder.getImageWidth();
            int height = recorder.getImageHeight();
            ByteBuffer pixels = ByteBuffer.allocateDirect(width * height);
            for (int frame = 0; frame < FRAME_COUNT; frame++) {
                for (int i = 0; i < width * height; i++) {
                    pixels.put(i, (byte) intensity.evaluate(
                            (i % width + 0.5) / width,
                            (Math.floorDiv(i, width) + 0.5) / height,
                            frame / recorder.getFrameRate()));
                }
                recorder.recordImage(width, height, Frame.DEPTH_UBYTE, 1, width, avutil.AV_PIX_FMT_GRAY8, pixels);
            }
        }
        return file;
    }

    public static MediaFile toMediaFile(Path file) {
        return MediaFile.of(file, file.getFileName().toString());
    }

    /** Writes row-major greyscale frames as an uncompressed YUV4MPEG2 file. */
    public static Path writeY4m(Path file, FrameSize size, int frameRate, List<byte[]> grayFrames) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            out.write("YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 Cmono\n"
                    .formatted(size.width(), size.height(), frameRate)
                    .getBytes(UTF_8));
            for (byte[] frame : grayFrames) {
                out.write("FRAME\n".getBytes(UTF_8));
                out.write(frame);
            }
        }
        return file;
    }

    /** Encodes one frame as an 8-bit PNG or, if {@code isDepth}, as a 16-bit PGM with the levels multiplied by 16. */
    public static byte[] encodeImage(IntensityFunction intensity, FrameSize size, double seconds, boolean isDepth) {
        IntUnaryOperator levelAtPixel = pixel -> (int) intensity.evaluate(
                (pixel % size.width() + 0.5) / size.width(),
                (Math.floorDiv(pixel, size.width()) + 0.5) / size.height(),
                seconds);
        if (isDepth) {
            byte[] header =
                    "P5 %d %d 65535\n".formatted(size.width(), size.height()).getBytes(UTF_8);
            ByteBuffer file =
                    ByteBuffer.allocate(header.length + 2 * size.pixelCount()).put(header);
            IntStream.range(0, size.pixelCount())
                    .forEach(pixel -> file.putShort((short) (16 * levelAtPixel.applyAsInt(pixel))));
            return file.array();
        }
        BufferedImage image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_BYTE_GRAY);
        image.getRaster()
                .setPixels(
                        0,
                        0,
                        size.width(),
                        size.height(),
                        IntStream.range(0, size.pixelCount()).map(levelAtPixel).toArray());
        return SceneImages.encodeImage(image, "png");
    }
}
