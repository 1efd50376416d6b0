package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_QUIET;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;

import dev.polyview.engine.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** Helpers that open FFmpeg decoders and allocate frames. */
final class Codecs {
    /** Frames up to this size are decoded on one thread, because synchronisation would cost more than it saves. */
    private static final int MAX_SINGLE_THREAD_PIXELS = 640 * 480;

    private static final int MAX_THREADS = 4;

    static {
        av_log_set_level(AV_LOG_QUIET);
    }

    private Codecs() {}

    /** Triggers the static initialiser, which disables FFmpeg's logging to the terminal. */
    static void disableLogging() {}

    /**
     * Opens a decoder that rejects frames larger than {@link VideoReader#MAX_PIXELS}. The caller must free it.
     *
     * @param parameters the codec parameters of a video stream, or null for still images
     */
    static AVCodecContext openDecoder(int codecId, @Nullable AVCodecParameters parameters) {
        FrameSize size =
                parameters == null ? new FrameSize(0, 0) : new FrameSize(parameters.width(), parameters.height());
        requireWithinPixelLimit(size);
        AVCodec codec = avcodec_find_decoder(codecId);
        AVCodecContext decoder = avcodec_alloc_context3(codec);
        if (parameters != null) {
            avcodec_parameters_to_context(decoder, parameters);
        }
        decoder.thread_count(selectThreadCount(size.pixelCount())).max_pixels(VideoReader.MAX_PIXELS);
        if (codec == null || avcodec_open2(decoder, codec, (AVDictionary) null) < 0) {
            avcodec_free_context(decoder);
            throw new BadInputException(
                    "video codec %s cannot be decoded",
                    avcodec_get_name(codecId).getString());
        }
        return decoder;
    }

    static void requireWithinPixelLimit(FrameSize size) {
        if ((long) size.width() * size.height() > VideoReader.MAX_PIXELS) {
            throw new BadInputException(
                    "video frame size %s exceeds the maximum of %,d pixels", size, VideoReader.MAX_PIXELS);
        }
    }

    static int selectThreadCount(int pixelCount) {
        return pixelCount > MAX_SINGLE_THREAD_PIXELS
                ? Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors())
                : 1;
    }

    static AVFrame allocateFrame(int pixelFormat, FrameSize size) {
        AVFrame frame = av_frame_alloc().format(pixelFormat).width(size.width()).height(size.height());
        if (av_frame_get_buffer(frame, 0) < 0) {
            throw new OutOfMemoryError("cannot allocate a video frame of size " + size);
        }
        return frame;
    }

    /** Returns a view of one plane's native memory. The row stride is {@code frame.linesize(planeIndex)} bytes. */
    static ByteBuffer getPlaneBuffer(AVFrame frame, int planeIndex) {
        return frame.data(planeIndex)
                .capacity((long) frame.linesize(planeIndex) * frame.height())
                .asBuffer()
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
