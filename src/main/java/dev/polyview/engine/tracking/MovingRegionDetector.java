package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.Point;
import java.util.Optional;

/** Finds what moves in a frame, as a hint for the pose model where the detector sees no face. */
final class MovingRegionDetector {
    /** In grey levels. */
    private static final float MIN_CHANGE = 8;

    /** The second level averages out the noise, and joins the parts of a body. */
    private static final int LEVEL_INDEX = 1;

    private MovingRegionDetector() {}

    /** Returns the box around the main change that {@code cameraMotion} does not explain, in the current frame. */
    static Optional<Rect> findMovingRegion(ImagePyramid previous, ImagePyramid current, CameraTransform cameraMotion) {
        int levelIndex = Math.min(LEVEL_INDEX, current.levels().size() - 1);
        ImagePyramid.Level before = previous.levels().get(levelIndex);
        ImagePyramid.Level after = current.levels().get(levelIndex);
        CameraTransform toPrevious = after.toLevelCoordinates(cameraMotion.invert());
        int width = after.size.width();
        boolean[] hasChanged = new boolean[after.size.pixelCount()];
        for (int pixel = 0; pixel < hasChanged.length; pixel++) {
            Point source = toPrevious.apply(new Point(pixel % width, Math.floorDiv(pixel, width)));
            hasChanged[pixel] =
                    Math.abs(after.pixels[pixel] - before.sample((float) source.x(), (float) source.y())) > MIN_CHANGE;
        }
        return PixelBox.fromMask(hasChanged, after.size)
                .map(box -> box.toRect().scale(after.pixelSize, after.pixelSize));
    }
}
