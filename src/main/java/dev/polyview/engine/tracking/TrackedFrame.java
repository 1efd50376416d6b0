package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.pose.Point;
import org.jspecify.annotations.Nullable;

/**
 * A frame with the subject's location, in frame coordinates.
 *
 * @param frameIndex the 0-based index in the input, including frames dropped by decimation
 * @param cameraMotion maps the coordinates of the previous frame to this one's; null in the first frame of a scene
 * @param steadyFrame the frame's bounds without camera shake
 * @param subject null if nobody is in view
 */
public record TrackedFrame(
        double seconds,
        long frameIndex,
        ColorImage image,
        @Nullable CameraTransform cameraMotion,
        Rect steadyFrame,
        @Nullable Subject subject) {
    /**
     * The person whose action is recognised.
     *
     * @param cropWindow the steady region around the body, which may extend beyond the frame
     * @param pose null if the user's annotation locates a subject that the pose model does not find
     * @param size {@link BodyPose#computeSize}, smoothed over time
     * @param hipVelocity in pixels per second, without the camera's motion
     */
    public record Subject(
            Rect boundingBox, Rect cropWindow, @Nullable BodyPose pose, double size, Point hipVelocity) {}

    public byte[] grayPlane() {
        return image.planes().getFirst();
    }

    /** Returns the region from which the subject's motion is extracted, which is the whole frame without a subject. */
    public Rect cropWindow() {
        return subject == null ? steadyFrame : subject.cropWindow;
    }

    /** Returns the subject's pose, or null if it is not known. */
    public @Nullable BodyPose pose() {
        return subject == null ? null : subject.pose;
    }
}
