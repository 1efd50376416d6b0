package dev.polyview.engine.flow;

/**
 * The row-major memory layout of the 48x64 crop around the person. The image is padded on all four sides, so that
 * filters need no bounds checks at the border. All dimensions are in pixels.
 */
public final class PaddedImageLayout {
    public static final int WIDTH = 48;
    public static final int HEIGHT = 64;
    public static final int PADDING = 2;
    public static final int STRIDE = WIDTH + 2 * PADDING;
    public static final int ARRAY_LENGTH = STRIDE * (HEIGHT + 2 * PADDING);

    private PaddedImageLayout() {}

    /** Returns the array index of a pixel. The coordinates may be up to {@link #PADDING} outside the image. */
    public static int toIndex(int x, int y) {
        return (y + PADDING) * STRIDE + x + PADDING;
    }
}
