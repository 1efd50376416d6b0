package dev.polyview.engine.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/** Removes a skeleton's position and size from a clip, and fills in the frames in which the tracker lost a joint. */
public final class SkeletonNormalizer {
    private SkeletonNormalizer() {}

    /**
     * Centres the points on their mean over the clip, and divides them by their root mean square distance from each
     * frame's centroid. Both matrices are overwritten. A point that is missing or never tracked gets a NaN origin.
     *
     * @param offsets shape [frames, columns]; a value is its offset plus its column's origin
     */
    public static void normalize(List<AxisGroup> groups, FMatrixRMaj offsets, DMatrixRMaj origin) {
        for (int dimensionCount : new int[] {2, 3}) {
            List<int[]> points = new ArrayList<>();
            for (AxisGroup group : groups) {
                if (group.kind() == AxisGroup.Kind.POINT && group.columns().size() == dimensionCount) {
                    int[] point =
                            group.columns().stream().mapToInt(Integer::intValue).toArray();
                    if (fillDropouts(point, offsets, origin)) {
                        points.add(point);
                    }
                }
            }
            if (!points.isEmpty()) {
                centerAndScale(points, offsets, origin);
            }
        }
    }

    /** Repeats the last tracked position, or the first one at the start. Returns false if there is none. */
    private static boolean fillDropouts(int[] point, FMatrixRMaj offsets, DMatrixRMaj origin) {
        int sourceRow = 0;
        while (sourceRow < offsets.numRows && !isTracked(point, offsets, origin, sourceRow)) {
            sourceRow++;
        }
        boolean hasPosition = sourceRow < offsets.numRows;
        for (int row = 0; row < offsets.numRows; row++) {
            sourceRow = isTracked(point, offsets, origin, row) ? row : sourceRow;
            for (int column : point) {
                offsets.unsafe_set(row, column, hasPosition ? offsets.unsafe_get(sourceRow, column) : 0);
            }
        }
        if (!hasPosition) {
            Arrays.stream(point).forEach(column -> origin.set(column, Double.NaN));
        }
        return hasPosition;
    }

    /** Trackers report a point that they have lost as zeros, which the offsets represent only up to rounding. */
    private static boolean isTracked(int[] point, FMatrixRMaj offsets, DMatrixRMaj origin, int row) {
        double excess = 0;
        for (int column : point) {
            float offset = offsets.unsafe_get(row, column);
            excess += Math.abs(origin.get(column) + offset) - Math.ulp(offset);
        }
        return excess > 0;
    }

    private static void centerAndScale(List<int[]> points, FMatrixRMaj offsets, DMatrixRMaj origin) {
        double[] center = new double[points.getFirst().length];
        double squaredSize = 0;
        for (int axis = 0; axis < center.length; axis++) {
            for (int row = 0; row < offsets.numRows; row++) {
                double centroid = 0;
                for (int[] point : points) {
                    centroid += origin.get(point[axis]) + offsets.unsafe_get(row, point[axis]);
                }
                centroid /= points.size();
                for (int[] point : points) {
                    double distance = origin.get(point[axis]) + offsets.unsafe_get(row, point[axis]) - centroid;
                    squaredSize += distance * distance;
                }
                center[axis] += centroid / offsets.numRows;
            }
        }
        double scale = squaredSize > 0 ? Math.sqrt((double) offsets.numRows * points.size() / squaredSize) : 1;
        for (int[] point : points) {
            for (int axis = 0; axis < center.length; axis++) {
                int column = point[axis];
                for (int row = 0; row < offsets.numRows; row++) {
                    offsets.unsafe_set(row, column, (float)
                            ((origin.get(column) + offsets.unsafe_get(row, column) - center[axis]) * scale));
                }
                origin.set(column, 0);
            }
        }
    }
}
