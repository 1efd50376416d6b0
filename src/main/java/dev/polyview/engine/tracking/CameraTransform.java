package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.Point;

/** A zoom and a translation, which maps {@code p} to {@code scale * p + shift}. */
public record CameraTransform(double scale, double shiftX, double shiftY) {
    static final CameraTransform IDENTITY = new CameraTransform(1, 0, 0);

    public Point apply(Point point) {
        return new Point(scale * point.x() + shiftX, scale * point.y() + shiftY);
    }

    public Rect apply(Rect rect) {
        return rect.scale(scale, scale).translate(shiftX, shiftY);
    }

    /** Returns the transform that applies this one, and then {@code next}. */
    CameraTransform andThen(CameraTransform next) {
        return new CameraTransform(
                next.scale * scale, next.scale * shiftX + next.shiftX, next.scale * shiftY + next.shiftY);
    }

    public CameraTransform invert() {
        return new CameraTransform(1 / scale, -shiftX / scale, -shiftY / scale);
    }
}
