package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_QSCALE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_encoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_packet;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_frame;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ444P;
import static org.bytedeco.ffmpeg.global.avutil.FF_QP2LAMBDA;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_make_writable;
import static org.bytedeco.ffmpeg.global.avutil.av_make_q;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Encodes frames of one size as JPEG files. */
final class JpegEncoder implements AutoCloseable {
    /** The quantiser of FFmpeg's {@code -q:v 2}, which is its best default quality. */
    private static final int QUALITY = 2 * FF_QP2LAMBDA;

    private static final byte NEUTRAL_CHROMA = (byte) 128;

    private final FrameSize size;
    private final AVCodecContext encoder;
    private final AVFrame frame;
    private final AVPacket packet = av_packet_alloc();
    private final byte[] neutralPlane;

    JpegEncoder(FrameSize size) {
        this.size = size;
        neutralPlane = new byte[size.pixelCount()];
        Arrays.fill(neutralPlane, NEUTRAL_CHROMA);
        frame = Codecs.allocateFrame(AV_PIX_FMT_YUVJ444P, size).quality(QUALITY).pts(0);
        AVCodec codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
        encoder = avcodec_alloc_context3(codec)
                .width(size.width())
                .height(size.height())
                .pix_fmt(AV_PIX_FMT_YUVJ444P)
                .time_base(av_make_q(1, 1))
                .flags(AV_CODEC_FLAG_QSCALE)
                .global_quality(QUALITY);
        requireSuccess(avcodec_open2(encoder, codec, (AVDictionary) null));
    }

    FrameSize size() {
        return size;
    }

    /** {@code planes} are those of {@link FrameConverter#toYuvPlanes}. */
    byte[] encodeImage(List<byte[]> planes) {
        requireSuccess(av_frame_make_writable(frame));
        for (int planeIndex = 0; planeIndex < 3; planeIndex++) {
            byte[] plane = planeIndex < planes.size() ? planes.get(planeIndex) : neutralPlane;
            ByteBuffer buffer = Codecs.getPlaneBuffer(frame, planeIndex);
            int stride = frame.linesize(planeIndex);
            for (int row = 0; row < size.height(); row++) {
                buffer.put(row * stride, plane, row * size.width(), size.width());
            }
        }
        requireSuccess(avcodec_send_frame(encoder, frame.pts(frame.pts() + 1)));
        requireSuccess(avcodec_receive_packet(encoder, packet));
        byte[] image = new byte[packet.size()];
        packet.data().get(image);
        return image;
    }

    private void requireSuccess(int status) {
        if (status < 0) {
            throw new IllegalStateException(
                    "FFmpeg's JPEG encoder returned " + status + " for a frame of size " + size);
        }
    }

    @Override
    public void close() {
        av_packet_free(packet);
        av_frame_free(frame);
        avcodec_free_context(encoder);
    }
}
