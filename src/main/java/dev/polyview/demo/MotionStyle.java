package dev.polyview.demo;

/**
 * The parameters that distinguish the motion of one actor or sequence from another.
 *
 * @param tempo the speed factor, where 1 is average
 * @param amplitude the factor for the range of motion, where 1 is the unmodified key pose
 * @param asymmetry the fraction by which the left arm's range of motion is reduced
 * @param stoopDegrees the forward bend of the upper back
 * @param tiltDegrees the sideways bend of the torso
 * @param headingDegrees the rotation to the actor's left, where 0 faces the front camera
 */
record MotionStyle(
        double tempo,
        double amplitude,
        double asymmetry,
        double stoopDegrees,
        double tiltDegrees,
        double headingDegrees) {
    static MotionStyle createRandom(SeededRandom random) {
        return new MotionStyle(
                random.nextUniform(1, 0.14),
                random.nextUniform(0.95, 0.15),
                random.nextUniform(0.1, 0.1),
                random.nextUniform(4, 6),
                random.nextUniform(0, 3),
                random.nextUniform(0, 28));
    }

    /** Returns a slightly perturbed copy, which models the variation between sequences of one actor. */
    MotionStyle withRandomVariation(SeededRandom random) {
        return new MotionStyle(
                random.nextUniform(tempo, 0.04),
                random.nextUniform(amplitude, 0.05),
                random.nextUniform(asymmetry, 0.03),
                random.nextUniform(stoopDegrees, 2),
                random.nextUniform(tiltDegrees, 1),
                random.nextUniform(headingDegrees, 8));
    }

    /** Returns {@code targetPose} with its difference from {@code basePose} scaled by amplitude and asymmetry. */
    Pose adjustPose(Pose basePose, Pose targetPose) {
        Pose scaledPose = basePose.interpolateTo(targetPose, amplitude);
        return scaledPose.withLeftArm(scaledPose.leftArm().interpolateTo(basePose.leftArm(), asymmetry));
    }
}
