package dev.polyview.engine.io.video;

/**
 * An axis-aligned rectangle in image coordinates, where y increases downwards. The unit is either pixels or a fraction
 * of the frame size (normalised coordinates). The type and component names are part of the REST API.
 */
public record Rect(double left, double top, double right, double bottom) {
    public static Rect of(FrameSize size) {
        return new Rect(0, 0, size.width(), size.height());
    }

    public static Rect fromBottomCenter(double centerX, double bottom, double width, double height) {
        return new Rect(centerX - width / 2, bottom - height, centerX + width / 2, bottom);
    }

    public double width() {
        return right - left;
    }

    public double height() {
        return bottom - top;
    }

    public double centerX() {
        return (left + right) / 2;
    }

    public double centerY() {
        return (top + bottom) / 2;
    }

    /** Returns the area, or 0 if the width or height is negative. */
    public double area() {
        return Math.max(0, width()) * Math.max(0, height());
    }

    /** Returns whether the centre of pixel ({@code x}, {@code y}) is inside this rectangle. */
    public boolean contains(int x, int y) {
        return x + 0.5 >= left && x + 0.5 < right && y + 0.5 >= top && y + 0.5 < bottom;
    }

    /** Returns the intersection. For disjoint rectangles, its negative width or height is the gap between them. */
    public Rect intersect(Rect other) {
        return new Rect(
                Math.max(left, other.left),
                Math.max(top, other.top),
                Math.min(right, other.right),
                Math.min(bottom, other.bottom));
    }

    /** Returns the bounding box of both rectangles. */
    public Rect union(Rect other) {
        return new Rect(
                Math.min(left, other.left),
                Math.min(top, other.top),
                Math.max(right, other.right),
                Math.max(bottom, other.bottom));
    }

    public double intersectionOverUnion(Rect other) {
        double intersectionArea = intersect(other).area();
        return intersectionArea / (area() + other.area() - intersectionArea);
    }

    /** Adds a margin on each side. Negative margins shrink the rectangle. */
    public Rect expand(double marginX, double marginY) {
        return new Rect(left - marginX, top - marginY, right + marginX, bottom + marginY);
    }

    public Rect translate(double offsetX, double offsetY) {
        return new Rect(left + offsetX, top + offsetY, right + offsetX, bottom + offsetY);
    }

    /** Scales about the origin, for example to convert between pixels and normalised coordinates. */
    public Rect scale(double scaleX, double scaleY) {
        return new Rect(left * scaleX, top * scaleY, right * scaleX, bottom * scaleY);
    }

    /** Interpolates linearly from this rectangle ({@code fraction} 0) to {@code other} ({@code fraction} 1). */
    public Rect interpolate(Rect other, double fraction) {
        return new Rect(
                left + fraction * (other.left - left), top + fraction * (other.top - top),
                right + fraction * (other.right - right), bottom + fraction * (other.bottom - bottom));
    }
}
