package dev.polyview.engine.pose;

/** A position in an image, where y increases downwards. */
public record Point(double x, double y) {
    public double distanceTo(Point other) {
        return Math.sqrt((other.x - x) * (other.x - x) + (other.y - y) * (other.y - y));
    }

    /** Interpolates linearly from this point ({@code fraction} 0) to {@code other} ({@code fraction} 1), or beyond. */
    public Point interpolate(Point other, double fraction) {
        return new Point(x + fraction * (other.x - x), y + fraction * (other.y - y));
    }
}
