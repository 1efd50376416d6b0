package dev.polyview.demo;

import dev.polyview.engine.io.video.FrameSize;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Rasterises anti-aliased capsules over a background, with Lambertian shading and a depth buffer. */
final class CapsuleRasterizer {
    private static final double AMBIENT_BRIGHTNESS = 0.55;

    /** Points towards a light above and to the left of the camera. Its length is the diffuse intensity. */
    private static final Vector3 LIGHT_VECTOR = new Vector3(-0.18, -0.26, -0.42);

    private final byte[] rgb;
    private final FrameSize size;
    private final float[] depthBuffer;

    private CapsuleRasterizer(byte[] background, FrameSize size) {
        this.size = size;
        rgb = background.clone();
        depthBuffer = new float[size.pixelCount()];
        Arrays.fill(depthBuffer, Float.POSITIVE_INFINITY);
    }

    /**
     * Returns a copy of the packed RGB {@code background} with {@code capsules} drawn on it. The capsules must be in
     * image coordinates, as returned by {@link PinholeCamera#project}.
     */
    static byte[] render(byte[] background, FrameSize size, List<Capsule> capsules) {
        CapsuleRasterizer rasterizer = new CapsuleRasterizer(background, size);
        // The depth buffer resolves intersections. Back-to-front order makes anti-aliased edges blend correctly.
        capsules.stream()
                .sorted(Comparator.comparingDouble(
                        capsule -> -capsule.start().z() - capsule.end().z()))
                .forEachOrdered(rasterizer::drawCapsule);
        return rasterizer.rgb;
    }

    private void drawCapsule(Capsule capsule) {
        Vector3 start = capsule.start();
        Vector3 end = capsule.end();
        Vector3 axis = end.minus(start);
        double inverseSquaredLength = 1 / Math.max(1e-9, axis.x() * axis.x() + axis.y() * axis.y());
        double maxRadius = Math.max(capsule.startRadius(), capsule.endRadius());
        int left = Math.max(0, (int) (Math.min(start.x(), end.x()) - maxRadius));
        int right = Math.min(size.width() - 1, (int) (Math.max(start.x(), end.x()) + maxRadius));
        int top = Math.max(0, (int) (Math.min(start.y(), end.y()) - maxRadius));
        int bottom = Math.min(size.height() - 1, (int) (Math.max(start.y(), end.y()) + maxRadius));
        for (int y = top; y <= bottom; y++) {
            for (int x = left; x <= right; x++) {
                double dx = x + 0.5 - start.x();
                double dy = y + 0.5 - start.y();
                double axisFraction = Math.clamp((dx * axis.x() + dy * axis.y()) * inverseSquaredLength, 0, 1);
                shadePixel(
                        capsule,
                        axisFraction,
                        dx - axisFraction * axis.x(),
                        dy - axisFraction * axis.y(),
                        y * size.width() + x);
            }
        }
    }

    /**
     * Shades a pixel as part of a sphere centred on the nearest point of the capsule's axis. {@code dx} and {@code dy}
     * are the pixel's offset from that point.
     */
    private void shadePixel(Capsule capsule, double axisFraction, double dx, double dy, int pixelIndex) {
        double radius = Interpolation.lerp(capsule.startRadius(), capsule.endRadius(), axisFraction);
        double outerRadius = radius + 0.5;
        double squaredDistance = dx * dx + dy * dy;
        if (squaredDistance >= outerRadius * outerRadius) {
            return;
        }
        double dz = -Math.sqrt(outerRadius * outerRadius - squaredDistance);
        double depth = Interpolation.lerp(capsule.start().z(), capsule.end().z(), axisFraction) + dz;
        if (depth >= depthBuffer[pixelIndex]) {
            return;
        }
        double coverage = Math.min(1, outerRadius - Math.sqrt(squaredDistance));
        double diffuseBrightness = Math.max(0, LIGHT_VECTOR.dot(new Vector3(dx, dy, dz)) / outerRadius);
        capsule.color().blendPixel(rgb, pixelIndex, AMBIENT_BRIGHTNESS + diffuseBrightness, coverage);
        if (coverage > 0.5) {
            depthBuffer[pixelIndex] = (float) depth;
        }
    }
}
