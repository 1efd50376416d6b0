package dev.polyview.demo;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/**
 * A person in a {@link SyntheticScene}: a body for each frame index. The 1-based actor number selects proportions and
 * colours. Positions are in metres, with x = 0 at the centre of the frame and increasing to the right.
 */
public final class SceneActor {
    private static final double STRIDE_LENGTH_METERS = 1.3;

    /** The speed, in metres per frame, from which a walking actor has the full gait amplitude and heading. */
    private static final double FULL_GAIT_SPEED = 0.02;

    /** A lying actor is this much nearer to the camera, as the detector misses a smaller one in a 16:9 frame. */
    private static final double LYING_Z_METERS = 0.7;

    private final IntFunction<BodyGeometry> bodyByFrame;

    private SceneActor(IntFunction<BodyGeometry> bodyByFrame) {
        this.bodyByFrame = bodyByFrame;
    }

    /** Returns a motionless actor who faces the camera. */
    public static SceneActor createStanding(int actor) {
        BodyGeometry body = computeCenteredBody(actor, Pose.STANDING, 0);
        return new SceneActor(_ -> body);
    }

    /** Returns a motionless actor who lies on one side and faces the camera, with the head on the left. */
    public static SceneActor createLying(int actor) {
        BodyGeometry standing = computeCenteredBody(actor, Pose.STANDING, 0);
        BodyGeometry rotated = standing.transform(1, JointTransform.IDENTITY.rotateRoll(90));
        BodyGeometry body = rotated.transform(
                1,
                JointTransform.IDENTITY.translate(
                        standing.joints().get(Joint.LEFT_HIP).y(), -rotated.minY(), LYING_Z_METERS));
        return new SceneActor(_ -> body);
    }

    /** Returns an actor who repeats the action of {@code sequence}. */
    public static SceneActor createPerforming(SyntheticSequence sequence) {
        ActorAnimation animation = ActorAnimation.of(sequence);
        return new SceneActor(frameIndex -> animation.computeBody(frameIndex % animation.frameCount()));
    }

    /** Returns an actor who performs {@code sequence} up to a fractional number of times in each frame. */
    public static SceneActor createPerforming(SyntheticSequence sequence, List<Double> phaseByFrame) {
        ActorAnimation animation = ActorAnimation.of(sequence);
        return new SceneActor(frameIndex -> animation.computeBody(
                (int) Math.round(phaseByFrame.get(frameIndex) % 1 * (animation.frameCount() - 1))));
    }

    /**
     * Returns an actor who walks at constant speed between consecutive {@code waypointsMeters}, which are
     * {@code framesPerSegment} frames apart. The actor stands between equal waypoints and after the last one.
     */
    public static SceneActor createWalking(int actor, int framesPerSegment, double... waypointsMeters) {
        int lastIndex = waypointsMeters.length - 1;
        IntToDoubleFunction xByFrame = frameIndex -> {
            double position = Math.clamp((double) frameIndex / framesPerSegment, 0, lastIndex);
            return Interpolation.lerp(
                    waypointsMeters[(int) position], waypointsMeters[(int) Math.ceil(position)], position % 1);
        };
        return new SceneActor(frameIndex -> {
            double x = xByFrame.applyAsDouble(frameIndex);
            // A central difference over several frames makes turns gradual.
            double velocity = (xByFrame.applyAsDouble(frameIndex + 4) - xByFrame.applyAsDouble(frameIndex - 4)) / 8;
            double signedAmplitude = Math.clamp(velocity / FULL_GAIT_SPEED, -1, 1);
            double phase = 2 * Math.PI * Math.signum(velocity) * x / STRIDE_LENGTH_METERS;
            Pose pose = Pose.STANDING.interpolateTo(createGaitPose(phase), Math.abs(signedAmplitude));
            return computeCenteredBody(actor, pose, 80 * signedAmplitude)
                    .transform(1, JointTransform.IDENTITY.translate(x, 0, 0));
        });
    }

    /** Returns this actor moved to the right and away from the camera, which is 5 metres from the origin. */
    public SceneActor translate(double rightMeters, double awayMeters) {
        JointTransform translation = JointTransform.IDENTITY.translate(rightMeters, 0, -awayMeters);
        return new SceneActor(frameIndex -> computeBody(frameIndex).transform(1, translation));
    }

    BodyGeometry computeBody(int frameIndex) {
        return bodyByFrame.apply(frameIndex);
    }

    /** Returns a body whose hip centre is above the origin. */
    private static BodyGeometry computeCenteredBody(int actor, Pose pose, double headingDegrees) {
        ActorAnimation animation = ActorAnimation.of(new SyntheticSequence(actor, Action.WAVE, 1));
        BodyGeometry body = BodyModel.computeBody(
                animation.proportions(), animation.colors(), new MotionStyle(1, 1, 0, 3, 0, headingDegrees), pose, 0);
        Vector3 hipCenter = body.joints()
                .get(Joint.LEFT_HIP)
                .plus(body.joints().get(Joint.RIGHT_HIP))
                .times(0.5);
        return body.transform(1, JointTransform.IDENTITY.translate(-hipCenter.x(), 0, -hipCenter.z()));
    }

    private static Pose createGaitPose(double phase) {
        double opposite = phase + Math.PI;
        return new Pose(
                3, createGaitArm(opposite), createGaitArm(phase), createGaitLeg(phase), createGaitLeg(opposite));
    }

    private static LimbAngles createGaitArm(double phase) {
        return new LimbAngles(22 * Math.sin(phase), 8, -10, 22);
    }

    private static LimbAngles createGaitLeg(double phase) {
        return new LimbAngles(8 + 24 * Math.sin(phase), 3, 8, 6 + 45 * Math.max(0, Math.cos(phase)));
    }
}
