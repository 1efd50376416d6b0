package dev.polyview.demo;

/** An RGB colour with components from 0 to 255. */
record RgbColor(double red, double green, double blue) {
    static RgbColor of(int rgb) {
        return new RgbColor(rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff);
    }

    /** Alpha-blends this colour, multiplied by {@code brightness}, over one pixel of a packed RGB image. */
    void blendPixel(byte[] rgb, int pixelIndex, double brightness, double opacity) {
        blendChannel(rgb, 3 * pixelIndex, red * brightness, opacity);
        blendChannel(rgb, 3 * pixelIndex + 1, green * brightness, opacity);
        blendChannel(rgb, 3 * pixelIndex + 2, blue * brightness, opacity);
    }

    private static void blendChannel(byte[] rgb, int index, double value, double opacity) {
        rgb[index] = (byte) Math.min(255, (int) Interpolation.lerp(Byte.toUnsignedInt(rgb[index]), value, opacity));
    }
}
