package dev.polyview.engine.io.video;

import static java.util.Objects.requireNonNullElse;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_CORRUPT;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avformat.AVFMT_NOTIMESTAMPS;
import static org.bytedeco.ffmpeg.global.avformat.av_find_best_stream;
import static org.bytedeco.ffmpeg.global.avformat.av_find_input_format;
import static org.bytedeco.ffmpeg.global.avformat.av_guess_frame_rate;
import static org.bytedeco.ffmpeg.global.avformat.av_guess_sample_aspect_ratio;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.avformat_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_find_stream_info;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;
import static org.bytedeco.ffmpeg.global.avutil.AV_TIME_BASE;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_free;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_set;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import dev.polyview.engine.BadInputException;
import java.nio.file.Path;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.jspecify.annotations.Nullable;

/** Reads the packets of a file's video stream, and detects truncated files. */
final class VideoDemuxer implements AutoCloseable {
    /**
     * The allowed FFmpeg demuxers. Playlists and other formats that reference files or URLs are deliberately excluded.
     */
    private static final String ALLOWED_FORMATS =
            "mov,avi,matroska,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,nut,ivf,dv,gif,h264,hevc,m4v,yuv4mpegpipe,"
                    + "apng,rm,wtv,gxf,obu,av1,vvc,vc1,h261,h263,dirac,dnxhd,mjpeg,mpjpeg,dhav,swf,nsv,cine,ser";

    private static final double DEFAULT_SECONDS_PER_FRAME = 0.04;

    /**
     * The allowed shortfall from the declared duration. Headers round the duration, and may include that of the last
     * frame.
     */
    private static final double DURATION_TOLERANCE_FRAMES = 2.5;

    static {
        Codecs.disableLogging();
    }

    private final AVFormatContext container;
    private final AVStream stream;
    private final double containerDurationSeconds;
    private final double durationSeconds;
    private double secondsRead;

    private VideoDemuxer(AVFormatContext container) {
        this.container = container;
        containerDurationSeconds = (double) Math.max(0, container.duration()) / AV_TIME_BASE;
        // Probing decodes frames a second time, so it is used only if the header does not describe the video stream.
        if (findVideoStreamIndex() < 0
                || container.streams(findVideoStreamIndex()).codecpar().width() == 0) {
            avformat_find_stream_info(container, (AVDictionary) null);
        }
        if (findVideoStreamIndex() < 0) {
            close();
            throw new BadInputException("the file contains no video stream");
        }
        stream = container.streams(findVideoStreamIndex());
        durationSeconds = Math.max(containerDurationSeconds, stream.duration() * secondsPerTick());
    }

    static VideoDemuxer open(Path file) {
        AVFormatContext container = new AVFormatContext(null);
        AVDictionary options = new AVDictionary(null);
        av_dict_set(options, "format_whitelist", ALLOWED_FORMATS, 0);
        av_dict_set(options, "protocol_whitelist", "file", 0);
        int status = avformat_open_input(container, "file:" + file.toAbsolutePath(), null, options);
        av_dict_free(options);
        if (status < 0) {
            throw new BadInputException("the file is not a video in a supported format, or is truncated or corrupt"
                    + " (a table's file name must end in .csv, .xlsx, .json, .npy, .npz or .mat)");
        }
        return new VideoDemuxer(container);
    }

    /**
     * Opens input that cannot seek. The caller frees {@code input} after closing the demuxer.
     *
     * @param formatName FFmpeg's name of the format, or null to probe it
     */
    static VideoDemuxer openPipe(AVIOContext input, @Nullable String formatName) {
        // Estimating the frame rate would delay the first frame.
        AVFormatContext container = avformat_alloc_context().pb(input).fps_probe_size(0);
        AVDictionary options = new AVDictionary(null);
        av_dict_set(options, "format_whitelist", requireNonNullElse(formatName, ALLOWED_FORMATS), 0);
        av_dict_set(options, "protocol_whitelist", "none", 0);
        int status = avformat_open_input(
                container, "", formatName == null ? null : av_find_input_format(formatName), options);
        av_dict_free(options);
        if (status < 0) {
            throw new BadInputException("the input is not a video in a format that can be piped, such as nut or mjpeg");
        }
        return new VideoDemuxer(container);
    }

    /** Returns whether the format stores timestamps, unlike a raw codec stream. */
    boolean hasTimestamps() {
        return (container.iformat().flags() & AVFMT_NOTIMESTAMPS) == 0;
    }

    AVCodecParameters codecParameters() {
        return stream.codecpar();
    }

    /** Returns the pixel aspect ratio. The container's value takes precedence over the codec's. */
    AVRational guessSampleAspectRatio(AVFrame frame) {
        return av_guess_sample_aspect_ratio(container, stream, frame);
    }

    double fractionRead() {
        return durationSeconds > 0 ? Math.min(1, secondsRead / durationSeconds) : 0;
    }

    double secondsPerTick() {
        return av_q2d(stream.time_base());
    }

    double secondsPerFrame() {
        double frameRate = av_q2d(stream.avg_frame_rate());
        frameRate = frameRate > 0 ? frameRate : av_q2d(av_guess_frame_rate(container, stream, null));
        return frameRate > 0 && frameRate < 1000 ? 1 / frameRate : DEFAULT_SECONDS_PER_FRAME;
    }

    /**
     * Reads the next non-empty video packet, or returns false at the end of the file.
     *
     * @throws BadInputException if a packet is corrupt, or the file ends before its declared duration
     */
    boolean readNextPacket(AVPacket packet) {
        while (true) {
            av_packet_unref(packet);
            int status = av_read_frame(container, packet);
            if (status == AVERROR_EOF) {
                requireNotTruncated();
                return false;
            }
            if (status < 0 || (packet.flags() & AV_PKT_FLAG_CORRUPT) != 0) {
                throw new BadInputException("the video is truncated or corrupt after %.2f s", secondsRead);
            }
            long ticks = Math.max(packet.pts(), packet.dts());
            if (ticks != AV_NOPTS_VALUE) {
                double packetSecondsPerTick =
                        av_q2d(container.streams(packet.stream_index()).time_base());
                secondsRead = Math.max(secondsRead, (ticks + packet.duration()) * packetSecondsPerTick);
            }
            if (packet.stream_index() == stream.index() && packet.size() > 0) {
                return true;
            }
        }
    }

    /** Returns the frame count in the header. If there is none, counts the packets, which consumes the stream. */
    long countFrames() {
        if (stream.nb_frames() > 0) {
            return stream.nb_frames();
        }
        AVPacket packet = av_packet_alloc();
        try {
            long packetCount = 0;
            while (readNextPacket(packet)) {
                packetCount++;
            }
            return packetCount;
        } finally {
            av_packet_free(packet);
        }
    }

    private void requireNotTruncated() {
        // For a truncated AVI file, FFmpeg reduces the duration but not the frame count, which is in time base units.
        double declaredSeconds = switch (container.iformat().name().getString()) {
            case "avi" -> stream.nb_frames() * secondsPerTick();
            case "mov,mp4,m4a,3gp,3g2,mj2" -> stream.duration() * secondsPerTick();
            default -> containerDurationSeconds;
        };
        if (declaredSeconds > secondsRead + DURATION_TOLERANCE_FRAMES * secondsPerFrame()) {
            throw new BadInputException(
                    "the video is truncated: it ends at %.2f s, but its header declares %.2f s",
                    secondsRead, declaredSeconds);
        }
    }

    private int findVideoStreamIndex() {
        return av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0);
    }

    @Override
    public void close() {
        avformat_close_input(container);
    }
}
