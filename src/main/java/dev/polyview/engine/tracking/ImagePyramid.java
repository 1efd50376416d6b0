package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.util.ArrayList;
import java.util.List;

/** A frame at a few resolutions, each half the previous one. */
record ImagePyramid(List<Level> levels) {
    private static final int MAX_SIDE_PIXELS = 160;
    private static final int MIN_SIDE_PIXELS = 16;

    /** {@code pixelSize} is the side of this level's pixels in those of the frame. */
    static final class Level {
        final FrameSize size;
        final double pixelSize;
        final float[] pixels;

        private Level(IntegralImage image, FrameSize frameSize, double pixelSize) {
            this.pixelSize = pixelSize;
            size = new FrameSize(Math.max(1, (int) (frameSize.width() / pixelSize)), Math.max(1, (int)
                    (frameSize.height() / pixelSize)));
            pixels = image.resample(Rect.of(size).scale(pixelSize, pixelSize), size);
        }

        /** Converts a transform of frame coordinates to one of the coordinates that {@link #sample} takes. */
        CameraTransform toLevelCoordinates(CameraTransform transform) {
            double centerShift = (transform.scale() - 1) / 2;
            return new CameraTransform(
                    transform.scale(),
                    transform.shiftX() / pixelSize + centerShift,
                    transform.shiftY() / pixelSize + centerShift);
        }

        /** Interpolates bilinearly, with pixel centres at integers. Returns NaN outside the image. */
        float sample(float x, float y) {
            int width = size.width();
            if (!(x >= 0 && y >= 0 && x < width - 1 && y < size.height() - 1)) {
                return Float.NaN;
            }
            int pixel = ((int) y) * width + (int) x;
            float fractionX = x - (int) x;
            float upper = pixels[pixel] + fractionX * (pixels[pixel + 1] - pixels[pixel]);
            float lower = pixels[pixel + width] + fractionX * (pixels[pixel + width + 1] - pixels[pixel + width]);
            return upper + (y - (int) y) * (lower - upper);
        }
    }

    static ImagePyramid of(IntegralImage image, FrameSize frameSize) {
        int longerSide = Math.max(frameSize.width(), frameSize.height());
        List<Level> levels = new ArrayList<>();
        double pixelSize = Math.max(1, (double) longerSide / MAX_SIDE_PIXELS);
        do {
            levels.add(new Level(image, frameSize, pixelSize));
            pixelSize *= 2;
        } while (longerSide / pixelSize >= MIN_SIDE_PIXELS);
        return new ImagePyramid(levels);
    }
}
