package dev.polyview.engine.tracking;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.tracking.CropWindowSmoother.Observation;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives each frame's {@link TrackedFrame} from the poses, annotations and camera motion of the frames around it. */
final class TrackInterpolator {
    /** The subject is interpolated across a gap up to this long, such as an occlusion. A longer gap is an absence. */
    private static final double MAX_GAP_SECONDS = 0.7;

    /** A larger step between two observations, in body sizes, is a change of person. */
    private static final double MAX_STEP = 1;

    private static final double STEADY_FRAME_RADIUS_SECONDS = 1;

    private CropWindowSmoother smoother = new CropWindowSmoother();
    private @Nullable PendingFrame previousFrame;
    private @Nullable Observation previousObservation;

    /** Frames must be passed in order. {@code scene} has the nearby frames of the same scene, including {@code frame}. */
    TrackedFrame interpolate(PendingFrame frame, List<PendingFrame> scene) {
        CameraTransform cameraMotion = previousFrame == null || previousFrame.sceneIndex != frame.sceneIndex
                ? null
                : previousFrame.camera.invert().andThen(frame.camera);
        previousFrame = frame;
        List<Observation> annotatedTrack = findTrack(scene, other -> other.annotatedObservation, frame.seconds);
        List<Observation> track = annotatedTrack.isEmpty()
                ? findTrack(scene, other -> other.poseObservation, frame.seconds)
                : annotatedTrack;
        if (cameraMotion == null || previousObservation == null || !track.contains(previousObservation)) {
            smoother = new CropWindowSmoother();
        }
        previousObservation = track.stream()
                .min(Comparator.comparingDouble(observation -> Math.abs(observation.seconds() - frame.seconds)))
                .orElse(null);
        return new TrackedFrame(
                frame.seconds,
                frame.frameIndex,
                frame.image,
                cameraMotion,
                computeSteadyFrame(frame, scene),
                previousObservation == null ? null : createSubject(frame, scene, track, previousObservation));
    }

    private TrackedFrame.Subject createSubject(
            PendingFrame frame, List<PendingFrame> scene, List<Observation> track, Observation nearest) {
        List<PendingFrame> posed = scene.stream()
                .filter(other -> other.scenePose != null
                        && other.seconds >= track.getFirst().seconds()
                        && other.seconds <= track.getLast().seconds())
                .toList();
        Rect window = frame.camera.apply(smoother.computeNextWindow(track, frame.seconds));
        List<PendingFrame> near = posed.stream()
                .filter(other -> Math.abs(other.seconds - frame.seconds) <= MAX_GAP_SECONDS)
                .toList();
        if (near.isEmpty()) {
            return new TrackedFrame.Subject(frame.camera.apply(nearest.box()), window, null, 0, new Point(0, 0));
        }
        // Beyond the first and the last pose, the pose is held, but the velocity is that of the nearest two.
        int afterIndex = Math.clamp(
                near.stream().filter(other -> other.seconds <= frame.seconds).count(),
                Math.min(1, near.size() - 1),
                near.size() - 1);
        PendingFrame before = near.get(Math.max(0, afterIndex - 1));
        PendingFrame after = near.get(afterIndex);
        BodyPose poseBefore = frame.toFrame(requireNonNull(before.scenePose));
        BodyPose poseAfter = frame.toFrame(requireNonNull(after.scenePose));
        double interval = Math.max(PersonTracker.KEYFRAME_INTERVAL_SECONDS, after.seconds - before.seconds);
        BodyPose pose =
                poseBefore.interpolate(poseAfter, Math.clamp((frame.seconds - before.seconds) / interval, 0, 1));
        Point velocity = new Point(
                (poseAfter.computeHipCenter().x()
                                - poseBefore.computeHipCenter().x())
                        / interval,
                (poseAfter.computeHipCenter().y()
                                - poseBefore.computeHipCenter().y())
                        / interval);
        double size = CropWindowSmoother.fitSize(
                posed.stream()
                        .map(other -> requireNonNull(other.poseObservation))
                        .toList(),
                frame.seconds);
        return new TrackedFrame.Subject(
                requireNonNullElse(
                        frame.annotatedBox, pose.computeBoundingBox().intersect(Rect.of(frame.image.size()))),
                window,
                pose,
                frame.camera.scale() * size,
                velocity);
    }

    /** Returns the uninterrupted run of observations that spans {@code seconds}, or an empty list. */
    private static List<Observation> findTrack(
            List<PendingFrame> scene, Function<PendingFrame, @Nullable Observation> source, double seconds) {
        List<Observation> observations = scene.stream()
                .flatMap(frame -> Stream.ofNullable(source.apply(frame)))
                .toList();
        for (int start = 0, end = 1; start < observations.size(); start = end++) {
            while (end < observations.size() && isContinuous(observations.get(end - 1), observations.get(end))) {
                end++;
            }
            if (observations.get(start).seconds() - PersonTracker.KEYFRAME_INTERVAL_SECONDS <= seconds
                    && seconds < observations.get(end - 1).seconds() + PersonTracker.KEYFRAME_INTERVAL_SECONDS) {
                return observations.subList(start, end);
            }
        }
        return List.of();
    }

    private static boolean isContinuous(Observation first, Observation second) {
        return second.seconds() - first.seconds() <= MAX_GAP_SECONDS
                && Math.abs(second.centerX() - first.centerX()) <= MAX_STEP * first.size();
    }

    /** Returns the frame's bounds on the camera's smoothed path. */
    private static Rect computeSteadyFrame(PendingFrame frame, List<PendingFrame> scene) {
        Rect bounds = Rect.of(frame.image.size());
        if (scene.stream().allMatch(other -> other.camera.equals(frame.camera))) {
            return bounds;
        }
        List<Rect> path = scene.stream()
                .map(other -> other.camera.invert().andThen(frame.camera).apply(bounds))
                .toList();
        LocalRegression regression = new LocalRegression(
                scene.stream()
                        .mapToDouble(other -> other.seconds - frame.seconds)
                        .toArray(),
                STEADY_FRAME_RADIUS_SECONDS);
        return bounds.translate(
                regression.fit(index -> path.get(index).centerX()) - bounds.centerX(),
                regression.fit(index -> path.get(index).centerY()) - bounds.centerY());
    }
}
