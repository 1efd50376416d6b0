package dev.polyview.demo;

import dev.polyview.engine.io.video.FrameSize;

/**
 * A perspective camera. Image coordinates are in pixels: x to the right, y down, and z away from the camera.
 *
 * @param transform the camera's pose. Its forward axis points away from the scene, so its left axis points right in
 *     the image
 * @param principalX the image x coordinate of the optical axis
 * @param principalY the image y coordinate of the optical axis
 */
record PinholeCamera(
        JointTransform transform, FrameSize size, double focalLengthPixels, double principalX, double principalY) {
    private static final double DISTANCE_METERS = 5;
    private static final double TARGET_HEIGHT_METERS = 1.03;

    /** Returns a camera that is aimed at a point above the world origin. */
    static PinholeCamera of(double azimuthDegrees, double elevationDegrees, Framing framing) {
        FrameSize size = framing.size();
        return new PinholeCamera(
                JointTransform.IDENTITY
                        .translate(0, TARGET_HEIGHT_METERS, 0)
                        .rotateYaw(azimuthDegrees)
                        .rotatePitch(-elevationDegrees)
                        .translate(0, 0, DISTANCE_METERS),
                size,
                size.height() * DISTANCE_METERS / framing.fieldHeightMeters(),
                size.width() / 2.0,
                size.height() / 2.0);
    }

    Capsule project(Capsule capsule) {
        return new Capsule(
                project(capsule.start()),
                project(capsule.end()),
                capsule.startRadius() * computePixelsPerMeter(capsule.start()),
                capsule.endRadius() * computePixelsPerMeter(capsule.end()),
                capsule.color());
    }

    Vector3 project(Vector3 point) {
        Vector3 offset = point.minus(position()).times(computePixelsPerMeter(point));
        return new Vector3(
                principalX + offset.dot(transform.left()),
                principalY - offset.dot(transform.up()),
                computeDepth(point) * focalLengthPixels / DISTANCE_METERS);
    }

    Vector3 position() {
        return transform.position();
    }

    /** Returns the unnormalised world direction of the ray through the image point ({@code x}, {@code y}). */
    Vector3 computeRay(double x, double y) {
        return transform
                .transformPoint(x - principalX, principalY - y, -focalLengthPixels)
                .minus(position());
    }

    private double computePixelsPerMeter(Vector3 point) {
        return focalLengthPixels / computeDepth(point);
    }

    private double computeDepth(Vector3 point) {
        return position().minus(point).dot(transform.forward());
    }
}
