package dev.polyview.demo;

/**
 * The joint angles of the entire body.
 *
 * @param leanDegrees the forward angle of the torso at the hips
 */
record Pose(double leanDegrees, LimbAngles leftArm, LimbAngles rightArm, LimbAngles leftLeg, LimbAngles rightLeg) {
    static final LimbAngles HANGING_ARM = new LimbAngles(-2, 8, -10, 14);
    static final LimbAngles STANDING_LEG = new LimbAngles(2, 3, 8, 4);
    static final Pose STANDING = ofSymmetric(0, HANGING_ARM, STANDING_LEG);

    static Pose ofSymmetric(double leanDegrees, LimbAngles arms, LimbAngles legs) {
        return new Pose(leanDegrees, arms, arms, legs, legs);
    }

    Pose interpolateTo(Pose other, double fraction) {
        return new Pose(
                Interpolation.lerp(leanDegrees, other.leanDegrees, fraction),
                leftArm.interpolateTo(other.leftArm, fraction),
                rightArm.interpolateTo(other.rightArm, fraction),
                leftLeg.interpolateTo(other.leftLeg, fraction),
                rightLeg.interpolateTo(other.rightLeg, fraction));
    }

    Pose withLeftArm(LimbAngles arm) {
        return new Pose(leanDegrees, arm, rightArm, leftLeg, rightLeg);
    }
}
