package dev.polyview.engine.pose;

import dev.polyview.engine.io.video.Rect;

/**
 * The square of a frame that a network receives. It may extend beyond the frame.
 *
 * @param angle the clockwise rotation, in radians
 */
public record SquareRegion(Point center, double side, double angle) {
    /** The region's side divided by the radius of the circle around the body, as in the network's training. */
    private static final double SIDE_PER_BODY_RADIUS = 2.5;

    /** Returns the region in which a body is upright. {@code top} is on the circle around the body, above the head. */
    static SquareRegion aroundBody(Point hips, Point top) {
        return new SquareRegion(
                hips,
                SIDE_PER_BODY_RADIUS * hips.distanceTo(top),
                StrictMath.atan2(top.x() - hips.x(), hips.y() - top.y()));
    }

    public static SquareRegion around(Rect box) {
        return new SquareRegion(new Point(box.centerX(), box.centerY()), Math.max(box.width(), box.height()), 0);
    }

    /** Converts coordinates from 0 to 1 within the region to those of the frame. */
    Point toFrame(double u, double v) {
        double cosine = side * StrictMath.cos(angle);
        double sine = side * StrictMath.sin(angle);
        return new Point(
                center.x() + (u - 0.5) * cosine - (v - 0.5) * sine, center.y() + (u - 0.5) * sine + (v - 0.5) * cosine);
    }

    /** The inverse of {@link #toFrame}. */
    Point toRegion(double x, double y) {
        double cosine = StrictMath.cos(angle) / side;
        double sine = StrictMath.sin(angle) / side;
        return new Point(
                0.5 + (x - center.x()) * cosine + (y - center.y()) * sine,
                0.5 - (x - center.x()) * sine + (y - center.y()) * cosine);
    }
}
