package dev.polyview.demo;

import java.util.List;

/** Renders the frames of one camera: a static background, the projected capsules, and additive sensor noise. */
final class CameraRenderer {
    /** The maximum noise per colour channel, in 8-bit levels. */
    private static final int MAX_NOISE_AMPLITUDE = 2;

    /** Precomputed noise. Each row reads it from a random offset, which is much faster than generating new noise. */
    private static final byte[] NOISE = generateNoise(1 << 18);

    private final PinholeCamera camera;
    private final byte[] background;

    CameraRenderer(PinholeCamera camera, BackgroundRenderer backgroundRenderer) {
        this.camera = camera;
        background = backgroundRenderer.render(camera);
    }

    PinholeCamera camera() {
        return camera;
    }

    /** Returns a packed RGB image of {@code capsules}, which are in world coordinates. */
    byte[] renderFrame(List<Capsule> capsules, SeededRandom random) {
        byte[] rgb = CapsuleRasterizer.render(
                background,
                camera.size(),
                capsules.stream().map(camera::project).toList());
        int rowLength = 3 * camera.size().width();
        for (int rowStart = 0; rowStart < rgb.length; rowStart += rowLength) {
            int noiseOffset = random.nextInt(NOISE.length - rowLength) - rowStart;
            for (int i = rowStart; i < rowStart + rowLength; i++) {
                rgb[i] = (byte) Math.min(255, Math.max(0, Byte.toUnsignedInt(rgb[i]) + NOISE[noiseOffset + i]));
            }
        }
        return rgb;
    }

    private static byte[] generateNoise(int length) {
        SeededRandom random = new SeededRandom("noise");
        byte[] noise = new byte[length];
        for (int i = 0; i < length; i++) {
            noise[i] = (byte) Math.round(random.nextUniform(0, MAX_NOISE_AMPLITUDE + 0.5));
        }
        return noise;
    }
}
