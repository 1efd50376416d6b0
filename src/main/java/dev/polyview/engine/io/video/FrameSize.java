package dev.polyview.engine.io.video;

/** The width and height of a frame, in pixels. */
public record FrameSize(int width, int height) {
    /**
     * Relative tolerance, needed because encoders round each side to an even number or a multiple of the block size.
     */
    private static final double ASPECT_RATIO_TOLERANCE = 0.02;

    public int pixelCount() {
        return width * height;
    }

    /** Returns the size with the same aspect ratio whose longer side is {@code longerSide} pixels. */
    public FrameSize scaleToLongerSide(int longerSide) {
        double scale = (double) longerSide / Math.max(width, height);
        return new FrameSize(
                (int) Math.max(1, Math.round(width * scale)), (int) Math.max(1, Math.round(height * scale)));
    }

    /** Scales down, preserving the aspect ratio, if the longer side exceeds {@code maxLongerSide} pixels. */
    public FrameSize limitLongerSide(int maxLongerSide) {
        return Math.max(width, height) > maxLongerSide ? scaleToLongerSide(maxLongerSide) : this;
    }

    public boolean matchesAspectRatio(FrameSize other) {
        return Math.abs((double) width * other.height / height / other.width - 1) <= ASPECT_RATIO_TOLERANCE;
    }

    @Override
    public String toString() {
        return width + " x " + height;
    }
}
