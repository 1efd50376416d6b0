package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_GIF;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;

import dev.polyview.engine.BadInputException;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Decodes every frame of a video stream, and assigns strictly increasing timestamps that start at 0. */
final class VideoDecoder implements FrameSource {
    private final VideoDemuxer demuxer;
    private final AVCodecContext decoder;
    private final AVPacket packet;
    private final AVFrame frame;
    private final double secondsPerTick;
    private final double secondsPerFrame;

    /** The stream time that corresponds to a timestamp of 0. */
    private double originSeconds = Double.NaN;

    /** The current frame's timestamp, which is negative before the first frame. */
    private double currentSeconds;

    VideoDecoder(VideoDemuxer demuxer) {
        this.demuxer = demuxer;
        try {
            decoder = Codecs.openDecoder(demuxer.codecParameters().codec_id(), demuxer.codecParameters());
        } catch (BadInputException exception) {
            demuxer.close();
            throw exception;
        }
        packet = av_packet_alloc();
        frame = av_frame_alloc();
        secondsPerTick = demuxer.secondsPerTick();
        secondsPerFrame = demuxer.secondsPerFrame();
        currentSeconds = -secondsPerFrame;
    }

    @Override
    public boolean readNextFrame() {
        int status = avcodec_receive_frame(decoder, frame);
        while (status == AVERROR_EAGAIN()) {
            status = avcodec_send_packet(decoder, demuxer.readNextPacket(packet) ? packet : null);
            status = status < 0 ? status : avcodec_receive_frame(decoder, frame);
        }
        if (status >= 0) {
            // VideoReader applies the first frame's sample aspect ratio to all frames.
            if (currentSeconds < 0) {
                frame.sample_aspect_ratio(demuxer.guessSampleAspectRatio(frame));
            }
            updateTimestamp();
            return true;
        }
        if (status != AVERROR_EOF) {
            throw new BadInputException("the video is truncated or corrupt after %.2f s", Math.max(0, currentSeconds));
        }
        return false;
    }

    @Override
    public AVFrame frame() {
        return frame;
    }

    @Override
    public double timestamp() {
        return currentSeconds;
    }

    @Override
    public boolean isDithered() {
        return decoder.codec_id() == AV_CODEC_ID_GIF;
    }

    @Override
    public double fractionRead() {
        return demuxer.fractionRead();
    }

    @Override
    public boolean hasTimestampsInSeconds() {
        return true;
    }

    private void updateTimestamp() {
        long ticks = frame.best_effort_timestamp();
        double streamSeconds = ticks == AV_NOPTS_VALUE ? Double.NaN : ticks * secondsPerTick;
        if (streamSeconds - originSeconds > currentSeconds) {
            currentSeconds = streamSeconds - originSeconds;
        } else {
            // This is the first frame, the timestamp is missing, or the stream's timestamps have been reset.
            currentSeconds += secondsPerFrame;
            originSeconds = streamSeconds - currentSeconds;
        }
    }

    @Override
    public void close() {
        av_frame_free(frame);
        av_packet_free(packet);
        avcodec_free_context(decoder);
        demuxer.close();
    }
}
