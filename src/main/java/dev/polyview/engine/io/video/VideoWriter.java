package dev.polyview.engine.io.video;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacv.FFmpegFrameRecorder;
import org.bytedeco.javacv.Frame;

/** Encodes frames as H.264 in an MP4 file. Write errors are thrown as {@link UncheckedIOException}. */
public final class VideoWriter implements AutoCloseable {
    /** The pixel format of the input frames and the bit rate of the output. */
    public enum Profile {
        /** Interleaved RGB, with three bytes per pixel. */
        RGB_HIGH_BITRATE(avutil.AV_PIX_FMT_RGB24, 3, 0.8),
        /** The three planes of {@link VideoReader#toYuvPlanes}, concatenated. */
        YUV_LOW_BITRATE(avutil.AV_PIX_FMT_YUVJ444P, 1, 0.2);

        private final int pixelFormat;
        private final int interleavedChannelCount;
        private final double bitsPerPixel;

        Profile(int pixelFormat, int interleavedChannelCount, double bitsPerPixel) {
            this.pixelFormat = pixelFormat;
            this.interleavedChannelCount = interleavedChannelCount;
            this.bitsPerPixel = bitsPerPixel;
        }
    }

    static {
        Codecs.disableLogging();
    }

    private final Path file;
    private final Profile profile;
    private final FFmpegFrameRecorder recorder;
    private final ByteBuffer pixels;

    public VideoWriter(Path file, int width, int height, double frameRate, Profile profile) {
        if (width < 16 || height < 16 || width % 2 != 0 || height % 2 != 0) {
            throw new IllegalArgumentException(
                    "width and height must be even and at least 16, but are " + width + " and " + height);
        }
        this.file = file;
        this.profile = profile;
        pixels = ByteBuffer.allocateDirect(3 * width * height);
        recorder = new FFmpegFrameRecorder(file.toFile(), width, height);
        recorder.setFormat("mp4");
        // The LGPL build of FFmpeg has no x264.
        recorder.setVideoCodecName("libopenh264");
        recorder.setPixelFormat(avutil.AV_PIX_FMT_YUV420P);
        recorder.setFrameRate(frameRate);
        recorder.setVideoBitrate((int) (profile.bitsPerPixel * width * height * frameRate));
        // More threads would make the output depend on the number of cores.
        recorder.setVideoOption("threads", "1");
        runUnchecked(recorder::start);
    }

    /** Appends a frame of {@code 3 * width * height} bytes, with rows ordered from top to bottom. */
    public void write(byte[] frame) {
        if (frame.length != pixels.capacity()) {
            throw new IllegalArgumentException(
                    "frame length must be " + pixels.capacity() + " bytes, but is " + frame.length);
        }
        pixels.put(0, frame);
        int width = recorder.getImageWidth();
        runUnchecked(() -> recorder.recordImage(
                width,
                recorder.getImageHeight(),
                Frame.DEPTH_UBYTE,
                profile.interleavedChannelCount,
                profile.interleavedChannelCount * width,
                profile.pixelFormat,
                pixels));
    }

    @Override
    public void close() {
        runUnchecked(recorder::close);
    }

    private void runUnchecked(IoAction action) {
        try {
            action.run();
        } catch (IOException exception) {
            throw new UncheckedIOException("cannot write video file " + file, exception);
        }
    }

    private interface IoAction {
        void run() throws IOException;
    }
}
