package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.MotionGrid.CROP_SIZE;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.tracking.CameraTransform;
import dev.polyview.engine.tracking.IntegralImage;
import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.jspecify.annotations.Nullable;

/**
 * The {@link MotionGrid} of a window that moves through a video. While the window moves relative to the scene, the
 * background slides through it, so pixels are weighted by how much they change in the scene itself.
 */
final class WindowedMotionGrid {
    /** Flow is estimated only if the intersection over union of consecutive windows exceeds this value. */
    private static final double MIN_WINDOW_IOU = 0.6;

    /** A pixel whose neighbourhood changes by this many grey levels has weight one half. */
    private static final float HALF_WEIGHT_CHANGE = 4;

    /** The background has weight 0 from this speed of the window, in window heights per second. */
    private static final double FULL_SUPPRESSION_SPEED = 0.15;

    /** A lower speed is a rounding error. */
    private static final double MIN_SPEED = 1e-4;

    /** The reach of the flow's filters, in pixels of the crop. */
    private static final int BORDER_PIXELS = 2;

    private static final int BLUR_RADIUS = 2;

    private final MotionGrid grid = new MotionGrid();
    private @Nullable Rect previousWindow;

    /** Returns the features of the next frame. The array is reused. */
    float[] computeFeatures(
            Rect window,
            IntegralImage previousImage,
            IntegralImage image,
            @Nullable CameraTransform cameraMotion,
            double intervalSeconds) {
        float[] crop = image.resample(window, CROP_SIZE);
        grid.addCrop(crop);
        Arrays.fill(grid.pixelWeights, 1);
        Rect previous = previousWindow;
        previousWindow = window;
        Rect fixedWindow = cameraMotion == null ? null : cameraMotion.invert().apply(window);
        // Flow across a scene cut or a jump of the window would be spurious, so the previous flow is retained.
        if (previous == null || fixedWindow == null || fixedWindow.intersectionOverUnion(previous) <= MIN_WINDOW_IOU) {
            grid.updateEdges();
            return grid.features;
        }
        double sceneSpeed = computeMaxDisplacement(fixedWindow, previous) / window.height() / intervalSeconds;
        double frameSpeed = computeMaxDisplacement(window, previous) / window.height() / intervalSeconds;
        if (Math.max(sceneSpeed, frameSpeed) < MIN_SPEED) {
            grid.updateEdges();
        } else {
            float[] backgroundScores = computeBackgroundScores(crop, previousImage.resample(fixedWindow, CROP_SIZE));
            suppressBackground(backgroundScores, sceneSpeed);
            grid.updateEdges();
            // Camera shake leaves a little flow everywhere, even after its compensation.
            suppressBackground(backgroundScores, Math.max(sceneSpeed, frameSpeed));
            ignorePixelsOutsideFrame(previous, image.size());
            ignorePixelsOutsideFrame(window, image.size());
        }
        grid.updateFlow(intervalSeconds);
        return grid.features;
    }

    /** The replicated border moves with the frame and not with the scene, so its flow is spurious. */
    private void ignorePixelsOutsideFrame(Rect window, FrameSize frameSize) {
        Rect inside = Rect.of(frameSize)
                .translate(-window.left(), -window.top())
                .scale(CROP_SIZE.width() / window.width(), CROP_SIZE.height() / window.height())
                .expand(-BORDER_PIXELS, -BORDER_PIXELS);
        for (int y = 0; y < CROP_SIZE.height(); y++) {
            for (int x = 0; x < CROP_SIZE.width(); x++) {
                grid.pixelWeights[y * CROP_SIZE.width() + x] *= inside.contains(x, y) ? 1 : 0;
            }
        }
    }

    private static double computeMaxDisplacement(Rect first, Rect second) {
        return Math.max(
                Math.max(Math.abs(first.left() - second.left()), Math.abs(first.right() - second.right())),
                Math.max(Math.abs(first.top() - second.top()), Math.abs(first.bottom() - second.bottom())));
    }

    private void suppressBackground(float[] backgroundScores, double speed) {
        float suppression = (float) Math.min(1, speed / FULL_SUPPRESSION_SPEED);
        for (int pixel = 0; pixel < backgroundScores.length; pixel++) {
            grid.pixelWeights[pixel] = 1 - suppression * backgroundScores[pixel];
        }
    }

    /** Returns a score for each pixel, which is near 1 if its neighbourhood is the same in both crops, and near 0 otherwise. */
    private static float[] computeBackgroundScores(float[] crop, float[] previousCrop) {
        FMatrixRMaj changes = new FMatrixRMaj(CROP_SIZE.height(), CROP_SIZE.width());
        for (int pixel = 0; pixel < crop.length; pixel++) {
            changes.data[pixel] = Math.abs(crop[pixel] - previousCrop[pixel]);
        }
        for (int axis = 0; axis < 2; axis++) {
            changes =
                    CommonOps_FDRM.transpose(MovingAverage.smoothColumns(changes, changes.numCols, BLUR_RADIUS), null);
        }
        for (int pixel = 0; pixel < crop.length; pixel++) {
            float squaredRatio = changes.data[pixel] * changes.data[pixel] / (HALF_WEIGHT_CHANGE * HALF_WEIGHT_CHANGE);
            changes.data[pixel] = 1 / (1 + squaredRatio * squaredRatio);
        }
        return changes.data;
    }
}
