package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avutil.AV_FRAME_DATA_DISPLAYMATRIX;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_side_data;

import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVFrameSideData;
import org.bytedeco.javacpp.IntPointer;

/**
 * The rotation and reflection in a frame's display matrix, which phone cameras set. The transposition is applied first,
 * and then the flips.
 */
record Orientation(boolean transposed, boolean flippedHorizontally, boolean flippedVertically) {
    static final Orientation IDENTITY = new Orientation(false, false, false);

    static Orientation of(AVFrame frame) {
        AVFrameSideData sideData = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
        if (sideData == null || sideData.size() < 9 * Integer.BYTES) {
            return IDENTITY;
        }
        // The 3x3 matrix maps the stored point (p, q) to the display point (a p + c q, b p + d q).
        IntPointer matrix = new IntPointer(sideData.data());
        int a = matrix.get(0);
        int b = matrix.get(1);
        int c = matrix.get(3);
        int d = matrix.get(4);
        return Math.abs((long) b) > Math.abs((long) a)
                ? new Orientation(true, c < 0, b < 0)
                : new Orientation(false, a < 0, d < 0);
    }

    /** Converts a stored size to the display size, or the reverse. */
    FrameSize transformSize(FrameSize size) {
        return transposed ? new FrameSize(/* width= */ size.height(), /* height= */ size.width()) : size;
    }

    /** Copies a stored plane with a row stride of {@code stride} bytes to {@code output} in display orientation. */
    void copyPlane(ByteBuffer plane, int stride, FrameSize displaySize, byte[] output) {
        int xStride = transposed ? stride : 1;
        int yStride = transposed ? 1 : stride;
        int width = displaySize.width();
        for (int y = 0; y < displaySize.height(); y++) {
            int rowOffset = (flippedVertically ? displaySize.height() - 1 - y : y) * yStride;
            if (xStride == 1 && !flippedHorizontally) {
                plane.get(rowOffset, output, y * width, width);
            } else {
                for (int x = 0; x < width; x++) {
                    output[y * width + x] = plane.get(rowOffset + (flippedHorizontally ? width - 1 - x : x) * xStride);
                }
            }
        }
    }
}
