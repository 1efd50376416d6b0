package dev.polyview.demo;

/**
 * A rigid transform for forward kinematics: the position and orthonormal axes of a local coordinate frame, in world
 * coordinates. Translations and rotations are relative to the local axes, and return a new transform.
 */
record JointTransform(Vector3 position, Vector3 left, Vector3 up, Vector3 forward) {
    static final JointTransform IDENTITY =
            new JointTransform(new Vector3(0, 0, 0), new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1));

    /** Converts a point from local to world coordinates. */
    Vector3 transformPoint(double leftOffset, double upOffset, double forwardOffset) {
        return position.plus(left.times(leftOffset)).plus(up.times(upOffset)).plus(forward.times(forwardOffset));
    }

    Vector3 transformPoint(Vector3 point) {
        return transformPoint(point.x(), point.y(), point.z());
    }

    JointTransform translate(double leftOffset, double upOffset, double forwardOffset) {
        return new JointTransform(transformPoint(leftOffset, upOffset, forwardOffset), left, up, forward);
    }

    /** Rotates about the left axis. A positive angle tilts the up axis forwards, so a hanging limb moves backwards. */
    JointTransform rotatePitch(double degrees) {
        return new JointTransform(position, left, rotateAxis(up, forward, degrees), rotateAxis(forward, up, -degrees));
    }

    /** Rotates about the forward axis. A positive angle moves a hanging limb to the left. */
    JointTransform rotateRoll(double degrees) {
        return new JointTransform(position, rotateAxis(left, up, degrees), rotateAxis(up, left, -degrees), forward);
    }

    /** Rotates about the up axis. A positive angle turns the forward axis to the left. */
    JointTransform rotateYaw(double degrees) {
        return new JointTransform(
                position, rotateAxis(left, forward, -degrees), up, rotateAxis(forward, left, degrees));
    }

    private static Vector3 rotateAxis(Vector3 axis, Vector3 targetAxis, double degrees) {
        double radians = Math.toRadians(degrees);
        return axis.times(Math.cos(radians)).plus(targetAxis.times(Math.sin(radians)));
    }
}
