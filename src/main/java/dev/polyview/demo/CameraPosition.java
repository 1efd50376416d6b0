package dev.polyview.demo;

import java.util.Locale;

/** The fixed cameras of the synthetic dataset. Each camera is one view. */
public enum CameraPosition {
    FRONT,
    SIDE,
    CORNER;

    public String viewName() {
        return name().toLowerCase(Locale.ROOT);
    }

    PinholeCamera createCamera(Framing framing) {
        return switch (this) {
            case FRONT -> PinholeCamera.of(0, 3, framing);
            case SIDE -> PinholeCamera.of(-90, 3, framing);
            case CORNER -> PinholeCamera.of(42, 28, framing);
        };
    }

    BackgroundRenderer createBackgroundRenderer() {
        return switch (this) {
            case FRONT -> new BackgroundRenderer(RgbColor.of(0xc4ced6), RgbColor.of(0xb09c80), 0.5);
            case SIDE -> new BackgroundRenderer(RgbColor.of(0xb8c8c4), RgbColor.of(0x9a9c9e), 0.36);
            case CORNER -> new BackgroundRenderer(RgbColor.of(0xb4c6b2), RgbColor.of(0xb8b0a4), 0.7);
        };
    }
}
