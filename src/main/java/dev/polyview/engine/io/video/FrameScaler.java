package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_GRAY16BE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_GRAY16LE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_GRAY8;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ444P;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.swscale.SWS_AREA;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeFilter;
import static org.bytedeco.ffmpeg.global.swscale.sws_getCachedContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getDefaultFilter;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import dev.polyview.engine.BadInputException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.ffmpeg.swscale.SwsFilter;
import org.bytedeco.javacpp.DoublePointer;
import org.jspecify.annotations.Nullable;

/**
 * Converts decoded frames of any size and pixel format to 8-bit planes of a fixed size in display orientation. The
 * output is a luma plane, optionally followed by two chroma planes.
 */
final class FrameScaler implements AutoCloseable {
    /** In source pixels. Without the blur, the tracker takes the flicker of a dither pattern for motion. */
    private static final float DITHER_BLUR_SIGMA = 1.2f;

    private final @Nullable SwsFilter ditherFilter;
    private final FrameSize outputSize;
    private final Orientation orientation;
    private final boolean isDepth;
    private final AVFrame scaledFrame;
    private final ByteBuffer[] planes;
    private @Nullable SwsContext swsContext;
    private float depthGain;

    FrameScaler(
            FrameSize outputSize,
            Orientation orientation,
            int sourceFormat,
            boolean isDithered,
            boolean includeChroma) {
        ditherFilter = isDithered ? sws_getDefaultFilter(DITHER_BLUR_SIGMA, DITHER_BLUR_SIGMA, 0, 0, 0, 0, 0) : null;
        this.outputSize = outputSize;
        this.orientation = orientation;
        isDepth = isDepthFormat(sourceFormat);
        int format = isDepth ? AV_PIX_FMT_GRAY16LE : includeChroma ? AV_PIX_FMT_YUVJ444P : AV_PIX_FMT_GRAY8;
        scaledFrame = Codecs.allocateFrame(format, orientation.transformSize(outputSize));
        planes = new ByteBuffer[format == AV_PIX_FMT_YUVJ444P ? 3 : 1];
        Arrays.setAll(planes, plane -> Codecs.getPlaneBuffer(scaledFrame, plane));
    }

    /**
     * Returns the factor that scales {@code maxValue} into (128, 256], or 0 if {@code maxValue} is not positive. The
     * factor is a power of two, so that recordings with similar ranges get the same gain.
     */
    static float computeGain(float maxValue) {
        return maxValue > 0 ? Math.scalb(128f, -Math.getExponent(Math.nextDown(maxValue))) : 0;
    }

    static boolean isDepthFormat(int pixelFormat) {
        return pixelFormat == AV_PIX_FMT_GRAY16LE || pixelFormat == AV_PIX_FMT_GRAY16BE;
    }

    /** Returns newly allocated row-major planes. A depth frame has one plane, even if colour was requested. */
    List<byte[]> scale(AVFrame frame) {
        swsContext = sws_getCachedContext(
                swsContext,
                frame.width(),
                frame.height(),
                frame.format(),
                scaledFrame.width(),
                scaledFrame.height(),
                scaledFrame.format(),
                SWS_AREA,
                ditherFilter,
                null,
                (DoublePointer) null);
        if (swsContext == null) {
            throw new BadInputException(
                    "cannot scale a video frame of size %d x %d with FFmpeg pixel format %d",
                    frame.width(), frame.height(), frame.format());
        }
        sws_scale(
                swsContext,
                frame.data(),
                frame.linesize(),
                0,
                frame.height(),
                scaledFrame.data(),
                scaledFrame.linesize());
        if (isDepth) {
            convertDepthTo8Bit();
        }
        List<byte[]> outputPlanes = new ArrayList<>();
        for (int plane = 0; plane < planes.length; plane++) {
            outputPlanes.add(new byte[outputSize.pixelCount()]);
            orientation.copyPlane(planes[plane], scaledFrame.linesize(plane), outputSize, outputPlanes.getLast());
        }
        return outputPlanes;
    }

    /**
     * Converts 16-bit depth to 8 bits in place. Depth in millimetres uses only the low end of the 16-bit range, so the
     * gain is computed from the 99.5th percentile of the first frame in which that percentile is not zero, and reused
     * for all later frames.
     */
    private void convertDepthTo8Bit() {
        ByteBuffer plane = planes[0];
        int stride = scaledFrame.linesize(0);
        int width = scaledFrame.width();
        int height = scaledFrame.height();
        if (depthGain == 0) {
            int[] sortedDepths = IntStream.range(0, width * height)
                    .map(pixel -> plane.getChar(pixel / width * stride + 2 * (pixel % width)))
                    .sorted()
                    .toArray();
            depthGain = computeGain(sortedDepths[sortedDepths.length - 1 - sortedDepths.length / 200]);
        }
        for (int rowOffset = 0; rowOffset < height * stride; rowOffset += stride) {
            for (int x = 0; x < width; x++) {
                plane.put(rowOffset + x, (byte) Math.min(255, (int) (depthGain * plane.getChar(rowOffset + 2 * x))));
            }
        }
    }

    @Override
    public void close() {
        sws_freeContext(swsContext);
        sws_freeFilter(ditherFilter);
        av_frame_free(scaledFrame);
    }
}
