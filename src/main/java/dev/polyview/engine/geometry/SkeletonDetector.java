package dev.polyview.engine.geometry;

import dev.polyview.engine.math.Indices;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * Tests whether groups of columns are points that are connected by rigid links. The <i>radial fraction</i> of two points
 * is the within-clip variance of their distance, divided by that of their difference vector. It is 0 for the ends of a
 * rotating bone, and about {@code 1 / dimensionCount} for unrelated signals, in any unit.
 */
final class SkeletonDetector {
    private static final int MIN_POINT_COUNT = 3;

    /** Only this many points are tested for a link, so that the cost is linear in the column count. */
    private static final int MAX_TESTED_POINTS = 24;

    /** The maximum radial fraction of a link, relative to that of unrelated signals. */
    private static final double MAX_RELATIVE_RADIAL_FRACTION = 0.45;

    /**
     * The maximum radial fraction of a link, relative to that of the point and the origin. Gravity and the magnetic
     * field keep a constant distance to the origin, and therefore to any signal in a much smaller unit.
     */
    private static final double MAX_FRACTION_RELATIVE_TO_ORIGIN = 0.5;

    private SkeletonDetector() {}

    /** Returns whether most of {@code groups}, which must have equal sizes, have a rigid link to another. */
    static boolean isSkeleton(List<List<Integer>> groups, List<FMatrixRMaj> clips) {
        if (groups.size() < MIN_POINT_COUNT) {
            return false;
        }
        List<int[]> points = groups.stream()
                .map(group -> group.stream().mapToInt(Integer::intValue).toArray())
                .toList();
        List<int[]> testedPoints = Indices.sampleEvenly(points, MAX_TESTED_POINTS);
        int linkedCount = 0;
        for (int[] point : testedPoints) {
            double maxFraction = Math.min(
                    MAX_RELATIVE_RADIAL_FRACTION / point.length,
                    MAX_FRACTION_RELATIVE_TO_ORIGIN * computeRadialFraction(point, new int[0], clips));
            if (points.stream()
                    .anyMatch(other ->
                            other[0] != point[0] && computeRadialFraction(point, other, clips) < maxFraction)) {
                linkedCount++;
            }
        }
        return 2 * linkedCount > testedPoints.size();
    }

    /** An {@code other} without columns is the origin. Returns NaN if the points do not move relative to each other. */
    private static double computeRadialFraction(int[] point, int[] other, List<FMatrixRMaj> clips) {
        double radialScatter = 0;
        double totalScatter = 0;
        for (FMatrixRMaj clip : clips) {
            double[] differenceSums = new double[point.length];
            double distanceSum = 0;
            double squaredDistanceSum = 0;
            int frameCount = 0;
            for (int row = 0; row < clip.numRows; row++) {
                if (isTracked(clip, row, point) && (other.length == 0 || isTracked(clip, row, other))) {
                    double squaredDistance = 0;
                    for (int axis = 0; axis < point.length; axis++) {
                        double difference =
                                clip.get(row, point[axis]) - (other.length == 0 ? 0.0 : clip.get(row, other[axis]));
                        differenceSums[axis] += difference;
                        squaredDistance += difference * difference;
                    }
                    distanceSum += Math.sqrt(squaredDistance);
                    squaredDistanceSum += squaredDistance;
                    frameCount++;
                }
            }
            if (frameCount > 1) {
                radialScatter += squaredDistanceSum - distanceSum * distanceSum / frameCount;
                totalScatter += squaredDistanceSum;
                for (double sum : differenceSums) {
                    totalScatter -= sum * sum / frameCount;
                }
            }
        }
        return totalScatter > 0 ? Math.max(0, radialScatter) / totalScatter : Double.NaN;
    }

    /** Trackers report a point that they have lost as zeros. */
    private static boolean isTracked(FMatrixRMaj clip, int row, int[] point) {
        double absoluteSum = 0;
        for (int column : point) {
            absoluteSum += Math.abs(clip.get(row, column));
        }
        return absoluteSum > 0;
    }
}
