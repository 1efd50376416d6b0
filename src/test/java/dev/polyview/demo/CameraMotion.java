package dev.polyview.demo;

import java.util.function.IntFunction;

/**
 * The displacement of the image content in one frame of a {@link SyntheticScene}. A point that a static camera shows at
 * {@code p} appears at {@code center + scale * (p - center) + offset}, in pixels, where {@code center} is the frame's.
 */
public record CameraMotion(double offsetX, double offsetY, double scale) {
    public static final CameraMotion NONE = new CameraMotion(0, 0, 1);

    /** Returns independent uniform offsets of at most {@code amplitudePixels} on each axis, by frame index. */
    public static IntFunction<CameraMotion> createShake(double amplitudePixels) {
        return frameIndex -> {
            SeededRandom random = new SeededRandom("shake-" + frameIndex);
            return new CameraMotion(random.nextUniform(0, amplitudePixels), random.nextUniform(0, amplitudePixels), 1);
        };
    }

    /** Returns a horizontal pan by frame index. A positive speed moves the image content to the right. */
    public static IntFunction<CameraMotion> createPan(double pixelsPerFrame) {
        return frameIndex -> new CameraMotion(pixelsPerFrame * frameIndex, 0, 1);
    }

    /** Returns a zoom by frame index that starts at scale 1. A factor above 1 magnifies. */
    public static IntFunction<CameraMotion> createZoom(double factorPerFrame) {
        return frameIndex -> new CameraMotion(0, 0, Math.pow(factorPerFrame, frameIndex));
    }

    /** Adds the offsets and multiplies the scales. */
    CameraMotion combineWith(CameraMotion other) {
        return new CameraMotion(offsetX + other.offsetX, offsetY + other.offsetY, scale * other.scale);
    }

    PinholeCamera applyTo(PinholeCamera camera) {
        return new PinholeCamera(
                camera.transform(),
                camera.size(),
                camera.focalLengthPixels() * scale,
                camera.principalX() + offsetX,
                camera.principalY() + offsetY);
    }
}
