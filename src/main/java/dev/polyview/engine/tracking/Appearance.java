package dev.polyview.engine.tracking;

import dev.polyview.engine.math.Median;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Point;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The colours of a person's clothes, which tell the subject from other people.
 *
 * @param levels the median Y, Cb and Cr of the trunk, and then of the thighs
 */
record Appearance(List<Double> levels) {
    private static final int PLANE_COUNT = 3;
    private static final int SAMPLES_PER_LINE = 5;

    /** Luma changes with the light and the shadows, so it counts less than chroma. */
    private static final double LUMA_WEIGHT = 0.4;

    /** The largest weighted root-mean-square difference, in levels, between two views of the same person. */
    private static final double MAX_MATCH_DISTANCE = 12;

    static Appearance of(ColorImage image, BodyPose pose) {
        List<Point> trunk = sampleLines(pose, Landmark.LEFT_SHOULDER, Landmark.RIGHT_HIP);
        List<Point> thighs = sampleLines(pose, Landmark.LEFT_HIP, Landmark.LEFT_KNEE);
        return new Appearance(Stream.of(trunk, thighs)
                .flatMap(points -> IntStream.range(0, PLANE_COUNT)
                        .mapToObj(
                                plane -> Median.of(points.stream().mapToDouble(point -> image.getLevel(plane, point)))))
                .toList());
    }

    private double computeDistance(Appearance other) {
        return Math.sqrt(IntStream.range(0, levels.size())
                .mapToDouble(index ->
                        (index % PLANE_COUNT == 0 ? LUMA_WEIGHT : 1) * (levels.get(index) - other.levels.get(index)))
                .map(difference -> difference * difference)
                .average()
                .orElseThrow());
    }

    boolean matches(Appearance other) {
        return computeDistance(other) <= MAX_MATCH_DISTANCE;
    }

    Appearance interpolate(Appearance other, double fraction) {
        return new Appearance(IntStream.range(0, levels.size())
                .mapToObj(index -> levels.get(index) + fraction * (other.levels.get(index) - levels.get(index)))
                .toList());
    }

    /** Returns points on the line between two landmarks, and on its mirror image. */
    private static List<Point> sampleLines(BodyPose pose, Landmark start, Landmark end) {
        return IntStream.rangeClosed(1, SAMPLES_PER_LINE)
                .mapToObj(index -> index / (SAMPLES_PER_LINE + 1.0))
                .flatMap(fraction -> Stream.of(
                        pose.get(start).interpolate(pose.get(end), fraction),
                        pose.get(start.mirror()).interpolate(pose.get(end.mirror()), fraction)))
                .toList();
    }
}
