package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PNG;

import dev.polyview.engine.BadInputException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes the JPEG and PNG images of a live stream, with the decimation of {@link VideoReader}. */
public final class ImageStreamReader implements AutoCloseable {
    /** Enough for 1920 x 1200 in either orientation, including FFmpeg's row padding. */
    public static final int MAX_PIXELS = 2_500_000;

    /** The native memory of the decoder at the pixel limit. */
    public static final long MAX_DECODER_BYTES = (long) VideoDimensions.IMAGE_BYTES_PER_PIXEL * MAX_PIXELS;

    private static final byte[] JPEG_SIGNATURE = HexFormat.of().parseHex("ffd8ff");
    private static final byte[] PNG_SIGNATURE = HexFormat.of().parseHex("89504e470d0a1a0a");

    private final ImageDecoder decoder = new ImageDecoder(MAX_PIXELS);
    private @Nullable FrameConverter converter;
    private double retainedSeconds = Double.NEGATIVE_INFINITY;

    /**
     * Decodes the next image, and returns its converter, or empty if decimation drops the image. The converter is valid
     * until the next call.
     */
    public Optional<FrameConverter> readImage(double seconds, byte[] encodedImage) {
        int codecId = detectCodecId(encodedImage);
        if (seconds - retainedSeconds < VideoReader.MIN_FRAME_INTERVAL_SECONDS) {
            return Optional.empty();
        }
        if (!decoder.decodeImage(codecId, encodedImage)) {
            throw new BadInputException(
                    "the image is truncated or corrupt, or exceeds the maximum of %,d pixels", MAX_PIXELS);
        }
        retainedSeconds = seconds;
        if (converter == null || !converter.layout().equals(FrameConverter.Layout.of(decoder.frame()))) {
            freeConverter();
            converter = new FrameConverter(decoder.frame(), /* isDithered= */ false);
        }
        return Optional.of(converter);
    }

    private static int detectCodecId(byte[] encodedImage) {
        if (startsWith(encodedImage, JPEG_SIGNATURE)) {
            return AV_CODEC_ID_MJPEG;
        }
        if (startsWith(encodedImage, PNG_SIGNATURE)) {
            return AV_CODEC_ID_PNG;
        }
        throw new BadInputException("the image is %s", encodedImage.length == 0 ? "empty" : "neither JPEG nor PNG");
    }

    private static boolean startsWith(byte[] bytes, byte[] prefix) {
        return Arrays.mismatch(bytes, prefix) == prefix.length;
    }

    private void freeConverter() {
        if (converter != null) {
            converter.freeScalers();
        }
    }

    @Override
    public void close() {
        freeConverter();
        decoder.close();
    }
}
