package dev.polyview.demo;

/** A cylinder with spherical ends. It is tapered if the two radii differ. */
record Capsule(Vector3 start, Vector3 end, double startRadius, double endRadius, RgbColor color) {
    static Capsule ofSphere(Vector3 center, double radius, RgbColor color) {
        return new Capsule(center, center, radius, radius, color);
    }

    /** Returns this capsule scaled about the origin and then rotated and translated by {@code transform}. */
    Capsule transform(double scale, JointTransform transform) {
        return new Capsule(
                transform.transformPoint(start.times(scale)),
                transform.transformPoint(end.times(scale)),
                startRadius * scale,
                endRadius * scale,
                color);
    }

    double minY() {
        return Math.min(start.y() - startRadius, end.y() - endRadius);
    }
}
