package dev.polyview.engine.io.video;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bytedeco.ffmpeg.global.avformat.avio_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avio_context_free;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EXTERNAL;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_malloc;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/** Decodes endless video from a pipe, and encodes each frame as a JPEG image that a stream accepts. */
public final class VideoPipeReader implements AutoCloseable {
    /** It keeps a frame of any aspect ratio below {@link ImageStreamReader#MAX_PIXELS}. */
    private static final int MAX_IMAGE_SIDE = 1280;

    private static final int BUFFER_BYTES = 64 << 10;
    private static final int SIGNATURE_BYTES = 8;
    private static final String JPEG_SIGNATURE = "\u00ff\u00d8\u00ff";
    private static final String PNG_SIGNATURE = "\u0089PNG";

    /** Images, multipart JPEG, NUT, Matroska, MPEG-TS, MPEG-PS and raw H.26x, MP4, AVI, Y4M, FLV, Ogg and IVF. */
    private static final Pattern VIDEO_SIGNATURE = Pattern.compile(
            JPEG_SIGNATURE + "|" + PNG_SIGNATURE
                    + "|--ffmpeg|nut/mult|\\x1a\\x45\\xdf\\xa3|G\\x40[\\x00\\x11]|\\x00{2,3}\\x01|\\x00...ftyp|RIFF|YUV4MPEG|FLV\\x01|OggS|DKIF",
            Pattern.DOTALL);

    private static final class ReadCallback extends Read_packet_Pointer_BytePointer_int {
        private final InputStream input;
        private final byte[] bytes = new byte[BUFFER_BYTES];

        ReadCallback(InputStream input) {
            this.input = input;
        }

        @Override
        public int call(Pointer opaque, BytePointer buffer, int capacity) {
            try {
                int count = input.read(bytes, 0, Math.min(capacity, bytes.length));
                if (count < 0) {
                    return AVERROR_EOF;
                }
                buffer.put(bytes, 0, count);
                return count;
            } catch (IOException _) {
                return AVERROR_EXTERNAL;
            }
        }
    }

    private final ReadCallback callback;
    private final AVIOContext context;
    private final VideoDecoder decoder;
    private final boolean hasTimestamps;
    private @Nullable FrameConverter converter;
    private @Nullable JpegEncoder encoder;

    /** Blocks until the video's header has arrived. */
    public VideoPipeReader(BufferedInputStream input) throws IOException {
        // FFmpeg would read up to a megabyte to recognise concatenated images.
        String signature = peekSignature(input);
        String imageFormat = signature.startsWith(JPEG_SIGNATURE)
                ? "mjpeg"
                : signature.startsWith(PNG_SIGNATURE) ? "png_pipe" : null;
        callback = new ReadCallback(input);
        context = avio_alloc_context(
                new BytePointer(av_malloc(BUFFER_BYTES)), BUFFER_BYTES, 0, null, callback, null, null);
        try {
            VideoDemuxer demuxer = VideoDemuxer.openPipe(context, imageFormat);
            hasTimestamps = imageFormat == null && demuxer.hasTimestamps();
            decoder = new VideoDecoder(demuxer);
        } catch (RuntimeException exception) {
            freeContext();
            throw exception;
        }
    }

    /** Returns whether {@code input} starts like a video. It consumes nothing. */
    public static boolean isVideo(BufferedInputStream input) throws IOException {
        return VIDEO_SIGNATURE.matcher(peekSignature(input)).lookingAt();
    }

    public boolean hasTimestamps() {
        return hasTimestamps;
    }

    /** Blocks until the next frame, and returns it as a JPEG file. Returns null at the end of the input. */
    public byte @Nullable [] readNextImage() {
        if (!decoder.readNextFrame()) {
            return null;
        }
        if (converter == null || encoder == null) {
            converter = new FrameConverter(decoder.frame(), decoder.isDithered());
            encoder = new JpegEncoder(converter.displaySize().limitLongerSide(MAX_IMAGE_SIDE));
        }
        return encoder.encodeImage(converter.toYuvPlanes(encoder.size()));
    }

    /** Returns the time of the latest image since the first, if the input {@link #hasTimestamps}. */
    public double seconds() {
        return decoder.timestamp();
    }

    @Override
    public void close() {
        if (converter != null && encoder != null) {
            converter.freeScalers();
            encoder.close();
        }
        decoder.close();
        freeContext();
    }

    private void freeContext() {
        av_free(context.buffer());
        avio_context_free(context);
        callback.close();
    }

    private static String peekSignature(BufferedInputStream input) throws IOException {
        input.mark(SIGNATURE_BYTES);
        byte[] prefix = input.readNBytes(SIGNATURE_BYTES);
        input.reset();
        return new String(prefix, ISO_8859_1);
    }
}
