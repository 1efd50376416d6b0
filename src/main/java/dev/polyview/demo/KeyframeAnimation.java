package dev.polyview.demo;

import static dev.polyview.demo.Pose.HANGING_ARM;
import static dev.polyview.demo.Pose.STANDING;
import static dev.polyview.demo.Pose.STANDING_LEG;

import java.util.List;

/**
 * An action as a cycle of key poses.
 *
 * @param durationSeconds the duration of the action at a tempo of 1
 * @param jumpHeightMeters the peak height of the feet above the floor between consecutive key poses
 * @param keyPoses the first pose is the same for all actors, so that clapping hands meet; {@link MotionStyle} scales
 *     the other poses relative to the first
 */
record KeyframeAnimation(double durationSeconds, int cycleCount, double jumpHeightMeters, List<Pose> keyPoses) {
    /** The fraction of the duration that blends from the standing pose into the cycle, and again back to standing. */
    private static final double TRANSITION_FRACTION = 0.2;

    static KeyframeAnimation of(Action action) {
        return switch (action) {
            case WAVE -> new KeyframeAnimation(2.4, 3, 0, List.of(createWavePose(80, 105), createWavePose(104, 48)));
            case CLAP -> new KeyframeAnimation(2.2, 3, 0, List.of(createClapPose(0, -29), createClapPose(14, 20)));
            case SQUAT -> new KeyframeAnimation(2.4, 1, 0, List.of(STANDING, createSquatPose()));
            case KICK ->
                new KeyframeAnimation(
                        1.9,
                        1,
                        0,
                        List.of(STANDING, createKickPose(72, 105), createKickPose(86, 10), createKickPose(62, 95)));
            case BOW -> new KeyframeAnimation(2.3, 1, 0, List.of(STANDING, createBowPose()));
            case JUMPING_JACK -> new KeyframeAnimation(2.3, 2, 0.07, List.of(STANDING, createJumpingJackPose()));
        };
    }

    /** Returns the pose at {@code progress}, which is 0 at the first frame and 1 at the last. */
    Pose computePose(double progress, MotionStyle style) {
        double position = computeKeyPosition(progress);
        int keyIndex = (int) position;
        Pose cyclePose = getStyledKeyPose(keyIndex, style)
                .interpolateTo(getStyledKeyPose(keyIndex + 1, style), Interpolation.smoothstep(position - keyIndex));
        return STANDING.interpolateTo(
                cyclePose, Interpolation.smoothstep(Math.min(progress, 1 - progress) / TRANSITION_FRACTION));
    }

    /** Returns the height in metres of the lower foot above the floor at {@code progress}. */
    double computeJumpHeight(double progress) {
        return jumpHeightMeters * Math.abs(Math.sin(Math.PI * computeKeyPosition(progress)));
    }

    /**
     * Returns the fractional index in the repeated key poses. The cycles overlap half of each transition, so that the
     * motion does not pause between a transition and a cycle.
     */
    private double computeKeyPosition(double progress) {
        return Math.clamp((progress - TRANSITION_FRACTION / 2) / (1 - TRANSITION_FRACTION), 0, 1)
                * cycleCount
                * keyPoses.size();
    }

    private Pose getStyledKeyPose(int keyIndex, MotionStyle style) {
        return style.adjustPose(keyPoses.getFirst(), keyPoses.get(keyIndex % keyPoses.size()));
    }

    private static Pose createWavePose(double abduction, double distalFlexion) {
        return new Pose(0, HANGING_ARM, new LimbAngles(0, abduction, 78, distalFlexion), STANDING_LEG, STANDING_LEG);
    }

    private static Pose createClapPose(double abduction, double rotation) {
        return Pose.ofSymmetric(2, new LimbAngles(36, abduction, rotation, 98), STANDING_LEG);
    }

    private static Pose createSquatPose() {
        return Pose.ofSymmetric(32, new LimbAngles(105, 6, -10, 18), new LimbAngles(76, 14, 8, 106));
    }

    private static Pose createKickPose(double flexion, double distalFlexion) {
        return new Pose(
                -10,
                new LimbAngles(25, 16, -20, 85),
                new LimbAngles(-25, 22, -10, 55),
                STANDING_LEG,
                new LimbAngles(flexion, 5, 0, distalFlexion));
    }

    private static Pose createBowPose() {
        return Pose.ofSymmetric(56, new LimbAngles(32, 8, -10, 18), new LimbAngles(10, 3, 8, 4));
    }

    private static Pose createJumpingJackPose() {
        return Pose.ofSymmetric(0, new LimbAngles(0, 138, 70, 34), new LimbAngles(5, 19, 12, 10));
    }
}
