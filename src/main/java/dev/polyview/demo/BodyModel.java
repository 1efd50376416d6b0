package dev.polyview.demo;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Converts a {@link Pose} to a body of capsules by forward kinematics. Lengths are in metres, before scaling by
 * {@link BodyProportions#scale}.
 */
final class BodyModel {
    private static final int LEFT = 1;
    private static final int RIGHT = -1;

    /** Kicks and bows extend forwards, so the actor stands this far behind the origin. */
    private static final double BACKWARD_OFFSET_METERS = 0.22;

    private final BodyProportions proportions;
    private final BodyColors colors;
    private final List<Capsule> capsules = new ArrayList<>();
    private final Map<Joint, Vector3> joints = new EnumMap<>(Joint.class);

    private BodyModel(BodyProportions proportions, BodyColors colors) {
        this.proportions = proportions;
        this.colors = colors;
    }

    /** Returns the body in world coordinates, with its lowest point {@code jumpHeightMeters} above the floor. */
    static BodyGeometry computeBody(
            BodyProportions proportions, BodyColors colors, MotionStyle style, Pose pose, double jumpHeightMeters) {
        return new BodyModel(proportions, colors).assembleBody(style, pose, jumpHeightMeters);
    }

    private BodyGeometry assembleBody(MotionStyle style, Pose pose, double jumpHeightMeters) {
        JointTransform pelvis = JointTransform.IDENTITY.rotateYaw(style.headingDegrees());
        Vector3 leftAnkle = addLeg(pelvis, pose.leftLeg(), LEFT);
        addLeg(pelvis, pose.rightLeg(), RIGHT);
        JointTransform waist = pelvis.rotatePitch(pose.leanDegrees())
                .rotateRoll(style.tiltDegrees())
                .translate(0, 0.2, 0);
        JointTransform chest = waist.rotatePitch(style.stoopDegrees()).translate(0, 0.29, 0);
        addTorso(pelvis, waist, chest);
        addHead(chest);
        addArm(chest, pose.leftArm(), LEFT);
        addArm(chest, pose.rightArm(), RIGHT);

        // The kinematic chain is rooted at the pelvis, but the supporting foot must stay fixed when the hips move.
        BodyGeometry body = new BodyGeometry(capsules, joints);
        double ankleForwardOffset = leftAnkle.dot(pelvis.forward());
        Vector3 translation = pelvis.transformPoint(
                0,
                jumpHeightMeters - body.minY() * proportions.scale(),
                -ankleForwardOffset * proportions.scale() - BACKWARD_OFFSET_METERS);
        return body.transform(
                proportions.scale(),
                JointTransform.IDENTITY.translate(translation.x(), translation.y(), translation.z()));
    }

    /** The torso consists of two adjacent columns of capsules, so that its width exceeds its depth. */
    private void addTorso(JointTransform pelvis, JointTransform waist, JointTransform chest) {
        addGirthScaledCapsule(
                pelvis.transformPoint(0.06, 0.01, 0),
                pelvis.transformPoint(-0.06, 0.01, 0),
                0.102,
                0.102,
                colors.trousers());
        for (int side : new int[] {LEFT, RIGHT}) {
            Vector3 flank = waist.transformPoint(side * 0.04, 0, 0);
            addGirthScaledCapsule(waist.transformPoint(side * 0.048, -0.1, 0), flank, 0.102, 0.098, colors.shirt());
            addGirthScaledCapsule(flank, chest.transformPoint(side * 0.055, -0.07, 0), 0.098, 0.11, colors.shirt());
            addGirthScaledCapsule(
                    chest.transformPoint(0, 0, 0),
                    computeShoulderTransform(chest, side).position(),
                    0.065,
                    0.054,
                    colors.shirt());
        }
    }

    private void addHead(JointTransform chest) {
        JointTransform head = chest.translate(0, 0.22, 0.02);
        addGirthScaledCapsule(chest.position(), head.position(), 0.046, 0.046, colors.skin());
        capsules.add(new Capsule(head.position(), head.transformPoint(0, -0.055, 0.02), 0.094, 0.072, colors.skin()));
        capsules.add(Capsule.ofSphere(head.transformPoint(0, 0.022, -0.02), 0.098, colors.hair()));
        addFace(head);
    }

    /** Facial features reduce the error of the pose model's landmarks. */
    private void addFace(JointTransform head) {
        capsules.add(Capsule.ofSphere(head.transformPoint(0, -0.03, 0.095), 0.017, colors.skin()));
        for (int side : new int[] {LEFT, RIGHT}) {
            capsules.add(Capsule.ofSphere(head.transformPoint(side * 0.036, -0.005, 0.08), 0.012, BodyColors.EYES));
            capsules.add(Capsule.ofSphere(head.transformPoint(side * 0.09, -0.018, 0), 0.02, colors.skin()));
            capsules.add(new Capsule(
                    head.transformPoint(0, -0.072, 0.089),
                    head.transformPoint(side * 0.022, -0.069, 0.084),
                    0.008,
                    0.006,
                    BodyColors.LIPS));
        }
    }

    private void addArm(JointTransform chest, LimbAngles arm, int side) {
        JointTransform shoulder = arm.orientJoint(computeShoulderTransform(chest, side), side);
        JointTransform elbow =
                shoulder.translate(0, -0.28 * proportions.armLength(), 0).rotatePitch(-arm.distalFlexion());
        JointTransform wrist = elbow.translate(0, -0.24 * proportions.armLength(), 0);
        joints.put(side == LEFT ? Joint.LEFT_SHOULDER : Joint.RIGHT_SHOULDER, shoulder.position());
        joints.put(side == LEFT ? Joint.LEFT_ELBOW : Joint.RIGHT_ELBOW, elbow.position());
        joints.put(side == LEFT ? Joint.LEFT_WRIST : Joint.RIGHT_WRIST, wrist.position());
        addGirthScaledCapsule(shoulder.position(), elbow.position(), 0.052, 0.042, colors.shirt());
        addGirthScaledCapsule(elbow.position(), wrist.position(), 0.04, 0.03, colors.forearm());
        capsules.add(new Capsule(
                wrist.transformPoint(0, -0.03, 0), wrist.transformPoint(0, -0.08, 0), 0.037, 0.034, colors.skin()));
    }

    /** Adds a leg with its shoe, and returns the position of the ankle. */
    private Vector3 addLeg(JointTransform pelvis, LimbAngles leg, int side) {
        JointTransform hip = leg.orientJoint(pelvis.translate(side * 0.085, 0, 0), side);
        JointTransform knee =
                hip.translate(0, -0.42 * proportions.legLength(), 0).rotatePitch(leg.distalFlexion());
        Vector3 ankle = knee.transformPoint(0, -0.41 * proportions.legLength(), 0);
        joints.put(side == LEFT ? Joint.LEFT_HIP : Joint.RIGHT_HIP, hip.position());
        joints.put(side == LEFT ? Joint.LEFT_KNEE : Joint.RIGHT_KNEE, knee.position());
        joints.put(side == LEFT ? Joint.LEFT_ANKLE : Joint.RIGHT_ANKLE, ankle);
        addGirthScaledCapsule(hip.position(), knee.position(), 0.082, 0.058, colors.trousers());
        addGirthScaledCapsule(knee.position(), ankle, 0.058, 0.04, colors.trousers());
        // The foot uses the axes of the pelvis rather than the shin, so that the sole stays parallel to the floor.
        JointTransform foot = new JointTransform(ankle, pelvis.left(), pelvis.up(), pelvis.forward())
                .rotateYaw(side * leg.rotation());
        capsules.add(new Capsule(
                foot.transformPoint(0, -0.03, -0.02),
                foot.transformPoint(0, -0.04, 0.14),
                0.045,
                0.035,
                BodyColors.SHOES));
        return ankle;
    }

    private static JointTransform computeShoulderTransform(JointTransform chest, int side) {
        return chest.translate(side * 0.18, -0.02, 0);
    }

    private void addGirthScaledCapsule(
            Vector3 start, Vector3 end, double startRadius, double endRadius, RgbColor color) {
        capsules.add(
                new Capsule(start, end, startRadius * proportions.girth(), endRadius * proportions.girth(), color));
    }
}
