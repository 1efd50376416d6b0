package dev.polyview.demo;

/**
 * The joint angles of an arm or leg, in degrees. They are mirrored between the left and right sides. If all are zero,
 * the limb points straight down.
 *
 * @param flexion the forward angle at the shoulder or hip
 * @param abduction the sideways angle away from the body
 * @param rotation the external rotation about the upper arm or thigh
 * @param distalFlexion the angle at the elbow or knee
 */
record LimbAngles(double flexion, double abduction, double rotation, double distalFlexion) {
    LimbAngles interpolateTo(LimbAngles other, double fraction) {
        return new LimbAngles(
                Interpolation.lerp(flexion, other.flexion, fraction),
                Interpolation.lerp(abduction, other.abduction, fraction),
                Interpolation.lerp(rotation, other.rotation, fraction),
                Interpolation.lerp(distalFlexion, other.distalFlexion, fraction));
    }

    /** Applies the angles to a shoulder or hip {@code joint}. {@code side} is 1 for left and -1 for right. */
    JointTransform orientJoint(JointTransform joint, int sideSign) {
        return joint.rotatePitch(-flexion).rotateRoll(sideSign * abduction).rotateYaw(sideSign * rotation);
    }
}
