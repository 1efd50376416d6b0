package dev.polyview.testsupport;

import dev.polyview.engine.flow.PaddedImageLayout;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;

/** Creates test images with known motion. Planes use {@link PaddedImageLayout}. */
public final class ImageFixtures {
    private ImageFixtures() {}

    /** Returns a smooth grey-level function of (x, y), translated by {@code shiftX} and {@code shiftY} pixels. */
    public static DoubleBinaryOperator createTexture(double shiftX, double shiftY) {
        return (x, y) -> 128 + 50 * Math.sin(0.45 * (x - shiftX)) + 50 * Math.cos(0.4 * (y - shiftY));
    }

    /** Samples {@code image} into a plane whose padding replicates the border pixels. */
    public static float[] createPlane(DoubleBinaryOperator image) {
        float[] plane = new float[PaddedImageLayout.ARRAY_LENGTH];
        for (int y = -PaddedImageLayout.PADDING; y < PaddedImageLayout.HEIGHT + PaddedImageLayout.PADDING; y++) {
            for (int x = -PaddedImageLayout.PADDING; x < PaddedImageLayout.WIDTH + PaddedImageLayout.PADDING; x++) {
                plane[PaddedImageLayout.toIndex(x, y)] = (float) image.applyAsDouble(
                        Math.clamp(x, 0, PaddedImageLayout.WIDTH - 1), Math.clamp(y, 0, PaddedImageLayout.HEIGHT - 1));
            }
        }
        return plane;
    }

    public static float[] createNoisePlane(Random random) {
        double[] values = random.doubles(PaddedImageLayout.ARRAY_LENGTH, 0, 255).toArray();
        return createPlane((x, y) -> values[PaddedImageLayout.toIndex((int) x, (int) y)]);
    }

    public static boolean isInsideImage(int x, int y) {
        return x >= 0 && x < PaddedImageLayout.WIDTH && y >= 0 && y < PaddedImageLayout.HEIGHT;
    }

    /** Returns the central difference in the direction ({@code dx}, {@code dy}). */
    public static double computeDerivative(float[] plane, int x, int y, int dx, int dy) {
        return (plane[PaddedImageLayout.toIndex(x + dx, y + dy)] - plane[PaddedImageLayout.toIndex(x - dx, y - dy)])
                / 2.0;
    }
}
