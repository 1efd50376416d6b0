package dev.polyview.engine.io.video;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PNG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_EXPLODE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;
import static org.bytedeco.ffmpeg.global.avcodec.av_new_packet;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Decodes still images from memory. The caller selects the codec, so FFmpeg does not probe the content. */
final class ImageDecoder implements AutoCloseable {
    private static final int PNG_SIGNATURE_BYTES = 8;

    /** A chunk's length, type and checksum. */
    private static final int PNG_CHUNK_OVERHEAD_BYTES = 3 * Integer.BYTES;

    private static final Set<String> COMPRESSED_PNG_METADATA_TYPES = Set.of("zTXt", "iTXt", "iCCP");

    private final int maxPixels;
    private final Map<Integer, AVCodecContext> decodersByCodecId = new HashMap<>();
    private final AVPacket packet = av_packet_alloc();
    private final AVFrame frame = av_frame_alloc();

    /** FFmpeg compares the size in an image's header with {@code maxPixels} before it allocates the frame. */
    ImageDecoder(int maxPixels) {
        this.maxPixels = maxPixels;
    }

    /** Decodes {@code bytes} into {@link #frame}. Returns false if the image is corrupt or exceeds the pixel limit. */
    boolean decodeImage(int codecId, byte[] bytes) {
        AVCodecContext decoder = decodersByCodecId.computeIfAbsent(
                codecId,
                _ -> Codecs.openDecoder(codecId, null).max_pixels(maxPixels).err_recognition(AV_EF_EXPLODE));
        av_packet_unref(packet);
        if (av_new_packet(packet, bytes.length) < 0) {
            throw new OutOfMemoryError("cannot allocate a packet of " + bytes.length + " bytes for an image");
        }
        // Without the key frame flag, the PNG decoder treats the image as a delta to the previous image.
        packet.flags(AV_PKT_FLAG_KEY).data().put(bytes);
        if (codecId == AV_CODEC_ID_PNG) {
            disableCompressedMetadata(bytes);
        }
        return avcodec_send_packet(decoder, packet) >= 0 && avcodec_receive_frame(decoder, frame) >= 0;
    }

    /**
     * FFmpeg inflates a PNG's text and colour profile without a size limit, so 1 MB of input could allocate 1 GB. This
     * gives those chunks an unknown type in the packet, which the decoder skips.
     */
    private void disableCompressedMetadata(byte[] png) {
        ByteBuffer buffer = ByteBuffer.wrap(png);
        for (long offset = PNG_SIGNATURE_BYTES;
                offset + 2 * Integer.BYTES <= png.length;
                offset += PNG_CHUNK_OVERHEAD_BYTES + Integer.toUnsignedLong(buffer.getInt((int) offset))) {
            int typeOffset = (int) offset + Integer.BYTES;
            if (COMPRESSED_PNG_METADATA_TYPES.contains(new String(png, typeOffset, Integer.BYTES, US_ASCII))) {
                packet.data().put(typeOffset, (byte) 'x');
            }
        }
    }

    /** Returns the latest image, which the next one overwrites. */
    AVFrame frame() {
        return frame;
    }

    @Override
    public void close() {
        av_frame_free(frame);
        av_packet_free(packet);
        decodersByCodecId.values().forEach(decoder -> avcodec_free_context(decoder));
    }
}
