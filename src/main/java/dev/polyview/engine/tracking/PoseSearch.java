package dev.polyview.engine.tracking;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.LandmarkEstimator;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.pose.SquareRegion;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The regions of a keyframe in which {@link SubjectFollower} looks for a pose. Results are in frame coordinates. */
final class PoseSearch {
    /** For this long after the last pose, it predicts where the subject is. */
    private static final double MAX_PREDICTION_SECONDS = 0.5;

    private static final double HINT_SIDE_PER_HEIGHT = 1.35;

    private static final double MIN_TRACKING_PRESENCE = 0.5;

    /** A new track needs more evidence, because the network can follow a false one for a long time. */
    private static final double MIN_ACQUISITION_PRESENCE = 0.9;

    private PoseSearch() {}

    /** Looks where the subject would be at constant velocity. {@code neighbors} are keyframes, the nearest in time first. */
    static Optional<BodyPose> estimateAtPrediction(PendingFrame frame, List<PendingFrame> neighbors) {
        List<PendingFrame> posed = neighbors.stream()
                .filter(neighbor -> neighbor.scenePose != null
                        && Math.abs(neighbor.seconds - frame.seconds) <= MAX_PREDICTION_SECONDS)
                .limit(2)
                .toList();
        if (posed.isEmpty()) {
            return Optional.empty();
        }
        BodyPose nearest = requireNonNull(posed.getFirst().scenePose);
        if (Arrays.equals(
                posed.getFirst().image.planes().getFirst(), frame.image.planes().getFirst())) {
            // A frozen camera must give constant features, whereas a new estimate would differ slightly.
            return Optional.of(frame.toFrame(nearest));
        }
        Point hips = nearest.computeHipCenter();
        Point earlierHips = requireNonNull(posed.getLast().scenePose).computeHipCenter();
        double fraction = posed.size() < 2
                ? 0
                : Math.min(
                        1,
                        (frame.seconds - posed.getFirst().seconds)
                                / (posed.getFirst().seconds - posed.getLast().seconds));
        // Vertical motion oscillates, so only the horizontal velocity is extrapolated.
        CameraTransform advance = new CameraTransform(1, fraction * (hips.x() - earlierHips.x()), 0);
        return estimateInFrame(
                frame, nearest.transform(advance.andThen(frame.camera)::apply).computeRegion(), MIN_TRACKING_PRESENCE);
    }

    /** A second pass, in the region that the first gives, corrects the pose and rejects more false proposals. */
    static Optional<BodyPose> estimateAtProposal(PendingFrame frame, SquareRegion region) {
        return estimateInFrame(frame, region, MIN_TRACKING_PRESENCE)
                .flatMap(pose -> estimateInFrame(frame, pose.computeRegion(), MIN_ACQUISITION_PRESENCE));
    }

    /** Looks for an upright person in the user's box, or else in the moving region. */
    static Optional<BodyPose> estimateAtHint(PendingFrame frame) {
        return Optional.ofNullable(frame.annotatedBox != null ? frame.annotatedBox : frame.movingRegion)
                .flatMap(box -> estimateAtProposal(
                        frame,
                        new SquareRegion(
                                new Point(box.centerX(), box.centerY()), HINT_SIDE_PER_HEIGHT * box.height(), 0)));
    }

    /** Rejects a pose whose trunk is outside the frame or the user's box, because the network then invents the body. */
    private static Optional<BodyPose> estimateInFrame(PendingFrame frame, SquareRegion region, double minPresence) {
        Rect bounds = requireNonNullElse(frame.annotatedBox, Rect.of(frame.image.size()));
        return LandmarkEstimator.estimatePose(frame.image, region, minPresence)
                .filter(pose -> Stream.of(pose.computeHipCenter(), pose.computeMidpoint(Landmark.LEFT_SHOULDER))
                        .anyMatch(point -> bounds.contains((int) Math.floor(point.x()), (int) Math.floor(point.y()))));
    }
}
