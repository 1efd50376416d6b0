package dev.polyview.demo;

import dev.polyview.engine.io.video.FrameSize;
import java.util.SplittableRandom;

/**
 * Renders a tiled floor and panelled walls by ray casting, with the same perspective as the actor. The texture is a
 * function of world coordinates, so it moves in the image when the camera does.
 */
record BackgroundRenderer(RgbColor wallColor, RgbColor floorColor, double tileSizeMeters) {
    private static final double SIDE_WALL_DISTANCE_METERS = 6;
    private static final double BACK_WALL_DISTANCE_METERS = 3;
    private static final double SEAM_HALF_WIDTH_METERS = 0.04;

    /** Returns a packed RGB image. */
    byte[] render(PinholeCamera camera) {
        FrameSize size = camera.size();
        Vector3 origin = camera.position();
        byte[] rgb = new byte[3 * size.pixelCount()];
        for (int y = 0; y < size.height(); y++) {
            for (int x = 0; x < size.width(); x++) {
                Vector3 ray = camera.computeRay(x + 0.5, y + 0.5);
                double wallDistance = Math.min(
                        intersectWall(origin.x(), ray.x(), SIDE_WALL_DISTANCE_METERS),
                        intersectWall(origin.z(), ray.z(), BACK_WALL_DISTANCE_METERS));
                Vector3 wallPoint = origin.plus(ray.times(wallDistance));
                if (wallPoint.y() > 0) {
                    wallColor.blendPixel(rgb, y * size.width() + x, computeWallBrightness(wallPoint), 1);
                } else {
                    Vector3 floorPoint = origin.plus(ray.times(-origin.y() / ray.y()));
                    floorColor.blendPixel(rgb, y * size.width() + x, computeFloorBrightness(floorPoint), 1);
                }
            }
        }
        return rgb;
    }

    /** Returns the ray parameter at the far wall on one axis. Near walls are ignored, as a camera may be behind one. */
    private static double intersectWall(double rayOrigin, double rayDirection, double wallDistanceMeters) {
        return (Math.copySign(wallDistanceMeters, rayDirection) - rayOrigin) / rayDirection;
    }

    private double computeWallBrightness(Vector3 point) {
        return computeTileBrightness(point.x() + point.z(), point.y() / 2) * (0.88 + 0.05 * point.y());
    }

    /** Includes a soft shadow around the origin, without which the actor would appear to float. */
    private double computeFloorBrightness(Vector3 point) {
        return computeTileBrightness(point.x(), point.z())
                * Interpolation.lerp(0.68, 1, Interpolation.smoothstep(point.length() / 0.7));
    }

    /** Each tile has a random brightness, so that the texture is not periodic, and blends into a darker seam. */
    private double computeTileBrightness(double uMeters, double vMeters) {
        double u = uMeters / tileSizeMeters;
        double v = vMeters / tileSizeMeters;
        double tileBrightness =
                0.86 + 0.2 * new SplittableRandom(((long) Math.floor(u) << 16) + (long) Math.floor(v)).nextDouble();
        double seamDistanceMeters = tileSizeMeters * Math.min(Math.abs(u - Math.rint(u)), Math.abs(v - Math.rint(v)));
        return Interpolation.lerp(
                0.76, tileBrightness, Interpolation.smoothstep(seamDistanceMeters / SEAM_HALF_WIDTH_METERS));
    }
}
