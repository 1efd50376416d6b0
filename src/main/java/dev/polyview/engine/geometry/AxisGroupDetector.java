package dev.polyview.engine.geometry;

import dev.polyview.engine.geometry.AxisGroup.Kind;
import dev.polyview.engine.math.Median;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** Finds the {@link AxisGroup}s of a table. */
public final class AxisGroupDetector {
    /** The number of clips that suffices for detection. */
    public static final int SAMPLE_CLIP_COUNT = 64;

    /** The number of frames of each clip that suffices for detection. */
    public static final int SAMPLE_FRAME_COUNT = 16;

    /** The maximum ratio of the standard deviations of the axes of an unnamed sensor. */
    private static final double MAX_AXIS_SCALE_RATIO = 10;

    /** A group whose standard deviation exceeds this multiple of a skeleton's median has another unit. */
    private static final double MAX_POINT_SCALE_RATIO = 50;

    /**
     * This many pairs, or triples with a joint's name, are a skeleton even without rigid links, which projection and
     * estimated depths do not preserve.
     */
    private static final int FULL_SKELETON_POINT_COUNT = 13;

    private final AxisNames names;
    private final List<FMatrixRMaj> clips;
    private final double[] standardDeviations;

    private AxisGroupDetector(List<String> columnNames, List<FMatrixRMaj> clips) {
        names = new AxisNames(columnNames);
        this.clips = clips;
        standardDeviations = IntStream.range(0, clips.getFirst().numCols)
                .mapToDouble(column -> computeStandardDeviation(clips, column))
                .toArray();
    }

    /**
     * Returns disjoint groups, in the order of their x columns.
     *
     * @param columnNames empty if the columns are unnamed
     * @param clips one or more matrices of shape [frames, columns], in which a missing value is NaN
     */
    public static List<AxisGroup> detectGroups(List<String> columnNames, List<FMatrixRMaj> clips) {
        AxisGroupDetector detector = new AxisGroupDetector(columnNames, clips);
        return columnNames.isEmpty()
                ? detector.detectUnnamedGroups()
                : detector.assignKinds(detector.names.findGroups());
    }

    private List<AxisGroup> detectUnnamedGroups() {
        if (standardDeviations.length % 3 != 0) {
            return List.of();
        }
        List<AxisGroup> groups = assignKinds(IntStream.range(0, standardDeviations.length / 3)
                .mapToObj(index -> List.of(3 * index, 3 * index + 1, 3 * index + 2))
                .toList());
        return groups.stream().allMatch(group -> group.kind() == Kind.POINT || hasComparableAxes(group.columns()))
                ? groups
                : List.of();
    }

    private List<AxisGroup> assignKinds(List<List<Integer>> groups) {
        Set<List<Integer>> points = new HashSet<>(selectPoints(groups, 2));
        points.addAll(selectPoints(groups, 3));
        return groups.stream()
                .filter(group -> group.size() == 3 || points.contains(group))
                .map(group -> new AxisGroup(points.contains(group) ? Kind.POINT : Kind.VECTOR, group))
                .toList();
    }

    private List<List<Integer>> selectPoints(List<List<Integer>> groups, int dimensionCount) {
        List<List<Integer>> candidates = groups.stream()
                .filter(group -> group.size() == dimensionCount && !names.hasSensorName(group))
                .toList();
        double maxScale = MAX_POINT_SCALE_RATIO
                * Median.of(candidates.stream()
                        .mapToDouble(group -> summarizeScales(group).getMax()));
        List<List<Integer>> points = candidates.stream()
                .filter(group -> summarizeScales(group).getMax() <= maxScale)
                .toList();
        boolean isFullSkeleton = points.size() >= FULL_SKELETON_POINT_COUNT
                && (dimensionCount == 2 || points.stream().anyMatch(names::hasJointName));
        return isFullSkeleton || SkeletonDetector.isSkeleton(points, clips) ? points : List.of();
    }

    private boolean hasComparableAxes(List<Integer> group) {
        DoubleSummaryStatistics scales = summarizeScales(group);
        return scales.getMax() < MAX_AXIS_SCALE_RATIO * scales.getMin();
    }

    private DoubleSummaryStatistics summarizeScales(List<Integer> group) {
        return group.stream().mapToDouble(column -> standardDeviations[column]).summaryStatistics();
    }

    /** Returns 0 if all values of the column are missing. */
    private static double computeStandardDeviation(List<FMatrixRMaj> clips, int column) {
        double[] values = clips.stream()
                .flatMapToDouble(clip -> IntStream.range(0, clip.numRows).mapToDouble(row -> clip.get(row, column)))
                .filter(Double::isFinite)
                .toArray();
        double mean = Arrays.stream(values).average().orElse(0);
        return Math.sqrt(Arrays.stream(values)
                .map(value -> (value - mean) * (value - mean))
                .average()
                .orElse(0));
    }
}
