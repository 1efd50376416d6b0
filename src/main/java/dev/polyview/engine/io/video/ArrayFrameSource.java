package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_GRAY8;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.array.LazyArray;
import java.nio.ByteBuffer;
import java.util.function.DoubleSupplier;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** Reads an array of greyscale, colour or depth images as 8-bit greyscale frames. */
final class ArrayFrameSource implements FrameSource {
    private static final int MAX_VALUES = 128_000_000;
    private static final int MAX_FLOAT16 = 65_504;

    /**
     * The array's values as half-precision floats. This precision exceeds that of the 8-bit output, and storing the
     * values lets one pass over the array also find the maximum, which determines {@link #gain}.
     */
    private final short[] float16Values;

    private final int frameCount;
    private final int channelCount;
    private final int frameStride;
    private final int rowStride;
    private final int columnStride;
    private final int channelStride;

    /** Converts the sum of a pixel's channels to an 8-bit level. */
    private final float gain;

    private final AVFrame frame;
    private int frameIndex = -1;

    ArrayFrameSource(LazyArray array, @Nullable String timeAxis) {
        requireWithinValueLimit(array);
        int[] axes = AxisDetector.detectVideoAxes(array, timeAxis);
        int colorAxis = AxisDetector.findColorAxis(array);
        frameCount = array.getAxisLength(axes[0]);
        channelCount = colorAxis < 0 ? 1 : Math.min(3, array.getAxisLength(colorAxis));
        frameStride = array.getStride(axes[0]);
        rowStride = array.getStride(axes[1]);
        columnStride = array.getStride(axes[2]);
        channelStride = colorAxis < 0 ? 0 : array.getStride(colorAxis);
        float16Values = new short[(int) array.elementCount()];
        DoubleSupplier values = array.values().get();
        float maxLevel = 0;
        for (int i = 0; i < float16Values.length; i++) {
            double value = values.getAsDouble();
            float level = Double.isFinite(value) ? (float) Math.clamp(value, 0, MAX_FLOAT16) : 0;
            float16Values[i] = Float.floatToFloat16(level);
            maxLevel = Math.max(maxLevel, level);
        }
        gain = FrameScaler.computeGain(maxLevel) / channelCount;
        frame = Codecs.allocateFrame(
                AV_PIX_FMT_GRAY8, new FrameSize(array.getAxisLength(axes[2]), array.getAxisLength(axes[1])));
    }

    static void requireWithinValueLimit(LazyArray array) {
        if (array.elementCount() > MAX_VALUES) {
            throw new BadInputException(
                    "array shape %s exceeds the maximum of %,d values; send the frames as a video file",
                    array.shape(), MAX_VALUES);
        }
    }

    @Override
    public boolean readNextFrame() {
        if (++frameIndex >= frameCount) {
            return false;
        }
        ByteBuffer pixels = Codecs.getPlaneBuffer(frame, 0);
        byte[] row = new byte[frame.width()];
        for (int y = 0; y < frame.height(); y++) {
            for (int x = 0; x < row.length; x++) {
                float sum = 0;
                for (int channel = 0; channel < channelCount; channel++) {
                    sum += Float.float16ToFloat(float16Values[
                            frameIndex * frameStride + y * rowStride + x * columnStride + channel * channelStride]);
                }
                row[x] = (byte) Math.min(255, (int) (gain * sum));
            }
            pixels.put(y * frame.linesize(0), row);
        }
        return true;
    }

    @Override
    public AVFrame frame() {
        return frame;
    }

    @Override
    public double timestamp() {
        return frameIndex;
    }

    @Override
    public double fractionRead() {
        return (double) frameIndex / frameCount;
    }

    @Override
    public boolean hasTimestampsInSeconds() {
        return false;
    }

    @Override
    public void close() {
        av_frame_free(frame);
    }
}
