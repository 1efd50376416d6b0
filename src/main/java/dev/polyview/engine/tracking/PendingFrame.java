package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.tracking.CropWindowSmoother.Observation;
import org.jspecify.annotations.Nullable;

/** A frame that {@link PersonTracker} holds until it has seen the frames after it. */
final class PendingFrame {
    final double seconds;
    final long frameIndex;

    /** It has chroma only if the frame {@link #isKeyframe}, or silhouettes are requested. */
    final ColorImage image;

    /** Whether the pose is estimated in this frame. In the others it is interpolated. */
    final boolean isKeyframe;

    /** Maps scene coordinates to frame coordinates. */
    CameraTransform camera = CameraTransform.IDENTITY;

    /** The number of scene cuts before this frame. */
    int sceneIndex;

    /** The user's box around the subject, in frame coordinates. */
    @Nullable
    Rect annotatedBox;

    /** The subject's pose in scene coordinates, if this is a keyframe in which it was found. */
    @Nullable
    BodyPose scenePose;

    /** In a keyframe, the box around the main motion in frame coordinates, if there is any. */
    @Nullable
    Rect movingRegion;

    @Nullable
    Observation poseObservation;

    @Nullable
    Observation annotatedObservation;

    PendingFrame(double seconds, long frameIndex, ColorImage image, boolean isKeyframe) {
        this.seconds = seconds;
        this.frameIndex = frameIndex;
        this.image = image;
        this.isKeyframe = isKeyframe;
    }

    BodyPose toFrame(BodyPose poseInScene) {
        return poseInScene.transform(camera::apply);
    }

    /** Sets the subject's pose, which is in frame coordinates. */
    void setPose(@Nullable BodyPose pose) {
        if (pose == null) {
            scenePose = null;
            poseObservation = null;
            return;
        }
        scenePose = pose.transform(camera.invert()::apply);
        Rect bounds = Rect.of(image.size());
        Rect visibleBox = pose.computeBoundingBox().intersect(bounds.expand(bounds.width(), 0));
        Point trunkCenter =
                scenePose.computeHipCenter().interpolate(scenePose.computeMidpoint(Landmark.LEFT_SHOULDER), 0.25);
        poseObservation =
                new Observation(seconds, camera.invert().apply(visibleBox), trunkCenter.x(), scenePose.computeSize());
    }

    void setAnnotatedBox(Rect box) {
        annotatedBox = box;
        Rect sceneBox = camera.invert().apply(box);
        annotatedObservation =
                new Observation(seconds, sceneBox, sceneBox.centerX(), Math.max(sceneBox.width(), sceneBox.height()));
    }
}
