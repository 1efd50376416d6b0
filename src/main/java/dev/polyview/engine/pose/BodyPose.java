package dev.polyview.engine.pose;

import dev.polyview.engine.io.video.Rect;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One person's pose in one frame.
 *
 * @param landmarks in the order of {@link Landmark#ALL}; those outside the frame or occluded are estimated
 * @param top the point above the head on the circle around the body, whose centre is between the hips
 */
public record BodyPose(List<Point> landmarks, Point top) {
    /** The distance from the landmarks to the outline of the body, as a fraction of {@link #computeSize}. */
    private static final double LIMB_RADIUS = 0.025;

    private static final double TRUNK_RADIUS = 0.08;

    /** The top of the head is this many times as far from the shoulders as the ears are. */
    private static final double HEAD_EXTENT = 1.5;

    public Point get(Landmark landmark) {
        return landmarks.get(landmark.index());
    }

    /** Returns the point between {@code landmark} and its counterpart on the other side. */
    public Point computeMidpoint(Landmark landmark) {
        return get(landmark).interpolate(get(landmark.mirror()), 0.5);
    }

    public Point computeHipCenter() {
        return computeMidpoint(Landmark.LEFT_HIP);
    }

    /** Returns the diameter of the circle around the body, which is a little more than the standing height. */
    public double computeSize() {
        return 2 * computeHipCenter().distanceTo(top);
    }

    public Rect computeBoundingBox() {
        Point headTop =
                computeMidpoint(Landmark.LEFT_SHOULDER).interpolate(computeMidpoint(Landmark.LEFT_EAR), HEAD_EXTENT);
        double size = computeSize();
        return Stream.concat(
                        Stream.concat(landmarks.stream(), Stream.of(headTop))
                                .map(point -> createSquare(point, LIMB_RADIUS * size)),
                        Stream.of(createSquare(computeHipCenter(), TRUNK_RADIUS * size)))
                .reduce(Rect::union)
                .orElseThrow();
    }

    /** Returns the region in which {@link LandmarkEstimator} finds this pose best. */
    public SquareRegion computeRegion() {
        return SquareRegion.aroundBody(computeHipCenter(), top);
    }

    public BodyPose transform(UnaryOperator<Point> transform) {
        return new BodyPose(landmarks.stream().map(transform).toList(), transform.apply(top));
    }

    /** Interpolates linearly from this pose ({@code fraction} 0) to {@code other} ({@code fraction} 1). */
    public BodyPose interpolate(BodyPose other, double fraction) {
        return new BodyPose(
                IntStream.range(0, landmarks.size())
                        .mapToObj(index -> landmarks.get(index).interpolate(other.landmarks.get(index), fraction))
                        .toList(),
                top.interpolate(other.top, fraction));
    }

    private static Rect createSquare(Point center, double radius) {
        return new Rect(-radius, -radius, radius, radius).translate(center.x(), center.y());
    }
}
