package dev.polyview.demo;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The surface and joint positions of an actor in one frame, in world coordinates. */
record BodyGeometry(List<Capsule> capsules, Map<Joint, Vector3> joints) {
    /** Returns this body scaled about the origin and then rotated and translated by {@code transform}. */
    BodyGeometry transform(double scale, JointTransform transform) {
        Map<Joint, Vector3> transformedJoints = new EnumMap<>(Joint.class);
        joints.forEach((joint, point) -> transformedJoints.put(joint, transform.transformPoint(point.times(scale))));
        return new BodyGeometry(
                capsules.stream()
                        .map(capsule -> capsule.transform(scale, transform))
                        .toList(),
                transformedJoints);
    }

    double minY() {
        return capsules.stream().mapToDouble(Capsule::minY).min().orElseThrow();
    }
}
