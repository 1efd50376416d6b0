package dev.polyview.engine.pose;

import dev.polyview.engine.io.video.FrameSize;
import java.util.Arrays;
import java.util.List;

/** A frame as row-major Y, Cb and Cr planes of full range (JPEG's conversion). With only a Y plane, it is grey. */
public record ColorImage(FrameSize size, List<byte[]> planes) {
    private static final int NEUTRAL_CHROMA = 128;

    /** Returns the level of a plane at the nearest pixel. A missing chroma plane is neutral. */
    public int getLevel(int planeIndex, Point point) {
        int x = Math.clamp((long) point.x(), 0, size.width() - 1);
        int y = Math.clamp((long) point.y(), 0, size.height() - 1);
        return planeIndex < planes.size() ? planes.get(planeIndex)[y * size.width() + x] & 0xff : NEUTRAL_CHROMA;
    }

    /**
     * Resamples {@code region} to {@code side x side} packed RGB values from {@code blackValue} to 1. Luma is interpolated
     * bilinearly, and chroma is that of the nearest pixel. Pixels outside the frame are black.
     */
    void sampleRgb(SquareRegion region, int side, float blackValue, float[] rgb) {
        byte[] luma = planes.getFirst();
        boolean hasChroma = planes.size() > 1;
        byte[] blueChroma = planes.get(hasChroma ? 1 : 0);
        byte[] redChroma = planes.getLast();
        int width = size.width();
        int height = size.height();
        float scale = (1 - blackValue) / 255;
        Arrays.fill(rgb, blackValue);
        for (int row = 0; row < side; row++) {
            Point start = region.toFrame(0.5 / side, (row + 0.5) / side);
            Point next = region.toFrame(1.5 / side, (row + 0.5) / side);
            float stepX = (float) (next.x() - start.x());
            float stepY = (float) (next.y() - start.y());
            float x = (float) start.x() - 0.5f;
            float y = (float) start.y() - 0.5f;
            for (int offset = 3 * row * side; offset < 3 * (row + 1) * side; offset += 3, x += stepX, y += stepY) {
                if (x >= 0 && y >= 0 && x < width - 1 && y < height - 1) {
                    float level = blackValue + scale * interpolateBilinear(luma, width, x, y);
                    int nearest = ((int) (y + 0.5f)) * width + (int) (x + 0.5f);
                    float blue = hasChroma ? scale * ((blueChroma[nearest] & 0xff) - NEUTRAL_CHROMA) : 0;
                    float red = hasChroma ? scale * ((redChroma[nearest] & 0xff) - NEUTRAL_CHROMA) : 0;
                    rgb[offset] = level + 1.402f * red;
                    rgb[offset + 1] = level - 0.344f * blue - 0.714f * red;
                    rgb[offset + 2] = level + 1.772f * blue;
                }
            }
        }
    }

    /** Returns the level of a row-major plane between its pixels, whose centres are at integer coordinates. */
    public static float interpolateBilinear(byte[] plane, int width, float x, float y) {
        int column = (int) x;
        int row = (int) y;
        int pixel = row * width + column;
        int right = x > column ? 1 : 0;
        int below = y > row ? pixel + width : pixel;
        float upper = (plane[pixel] & 0xff) + (x - column) * ((plane[pixel + right] & 0xff) - (plane[pixel] & 0xff));
        float lower = (plane[below] & 0xff) + (x - column) * ((plane[below + right] & 0xff) - (plane[below] & 0xff));
        return upper + (y - row) * (lower - upper);
    }
}
