package dev.polyview.engine.instant;

import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.math.ElementwiseKernel;
import io.jhdf.api.Group;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;

/**
 * The {@link FilterBank} of a table's columns, each sensor's norm and the direction between consecutive joints. Joints
 * are relative to the skeleton's recent position and size.
 */
final class TableChannels implements FrameChannels {
    private static final List<Double> BAND_SECONDS = List.of(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3);
    private static final int MIN_BAND_COUNT = 3;
    private static final List<Double> SLOW_SECONDS = List.of(1.0, 4.0);
    private static final double SKELETON_SECONDS = 1;

    /** Limits a value's distance from its column's mean, so that extreme values cannot overflow the filters. */
    private static final double MAX_DEVIATION = 1e15;

    private final double[] columnMeans;
    private final List<int[]> sensors;
    private final List<int[]> joints;
    private final FilterBank filters;
    private final float[] signals;

    /** Each column's value when its joint was last tracked. */
    private final double[] positions;

    /** The skeleton's centroid, followed by its size. */
    private final ExponentialAverage skeleton;

    private final float[] centroidAndSize;

    TableChannels(List<AxisGroup> groups, DMatrixRMaj columnMeans, double frameRate) {
        this.columnMeans = columnMeans.data;
        sensors = selectColumns(groups, AxisGroup.Kind.VECTOR);
        List<int[]> points = selectColumns(groups, AxisGroup.Kind.POINT);
        int dimensionCount = points.isEmpty() ? 0 : points.getFirst().length;
        joints = points.stream().filter(point -> point.length == dimensionCount).toList();
        signals = new float[columnMeans.numCols + sensors.size() + dimensionCount * (joints.size() - 1)];
        int bandCount = (int) Math.max(
                MIN_BAND_COUNT,
                BAND_SECONDS.stream()
                        .filter(seconds -> seconds * frameRate >= 1)
                        .count());
        filters = new FilterBank(
                signals.length,
                frameRate,
                BAND_SECONDS.subList(BAND_SECONDS.size() - bandCount, BAND_SECONDS.size()),
                SLOW_SECONDS);
        positions = columnMeans.data.clone();
        centroidAndSize = new float[dimensionCount + 1];
        skeleton = new ExponentialAverage(centroidAndSize.length, SKELETON_SECONDS * frameRate);
    }

    @Override
    public List<Group> groups() {
        Group all = new Group(0, filters.channelCount(), /* isStandardized= */ true);
        // The energies do not depend on the phase of a periodic motion, so some units read only them.
        int energyCount = filters.energyChannelCount();
        return List.of(all, all, new Group(all.channelCount() - energyCount, energyCount, /* isStandardized= */ true));
    }

    @Override
    public double computeChannels(double[] frame, float[] channels) {
        int index = 0;
        for (; index < frame.length; index++) {
            signals[index] = (float) computeDeviation(frame, index);
        }
        for (int[] sensor : sensors) {
            double squaredNorm = 0;
            for (int column : sensor) {
                double value = signals[column] + columnMeans[column];
                squaredNorm += value * value;
            }
            signals[index++] = (float) Math.sqrt(squaredNorm);
        }
        if (!joints.isEmpty()) {
            normalizeSkeleton(frame);
            writeDirections(index);
        }
        return filters.filter(signals, channels, 0);
    }

    private double computeDeviation(double[] frame, int column) {
        double deviation = frame[column] - columnMeans[column];
        return Double.isNaN(deviation) ? 0 : Math.clamp(deviation, -MAX_DEVIATION, MAX_DEVIATION);
    }

    private void normalizeSkeleton(double[] frame) {
        int dimensionCount = centroidAndSize.length - 1;
        Arrays.fill(centroidAndSize, 0);
        for (int[] joint : joints) {
            // A lost joint is reported as zeros, which stored features represent only up to rounding.
            boolean isTracked = false;
            for (int column : joint) {
                isTracked |= Math.abs(frame[column]) > 4 * Math.ulp((float) positions[column]);
            }
            for (int axis = 0; axis < dimensionCount; axis++) {
                int column = joint[axis];
                positions[column] = isTracked ? columnMeans[column] + signals[column] : positions[column];
                centroidAndSize[axis] += (float) (positions[column] / joints.size());
            }
        }
        double squaredSize = 0;
        for (int[] joint : joints) {
            for (int axis = 0; axis < dimensionCount; axis++) {
                double distance = positions[joint[axis]] - centroidAndSize[axis];
                squaredSize += distance * distance / joints.size();
            }
        }
        centroidAndSize[dimensionCount] = (float) Math.sqrt(squaredSize);
        float[] recent = skeleton.update(centroidAndSize);
        for (int[] joint : joints) {
            for (int axis = 0; axis < dimensionCount; axis++) {
                signals[joint[axis]] = recent[dimensionCount] > 0
                        ? (float) ((positions[joint[axis]] - recent[axis]) / recent[dimensionCount])
                        : 0;
            }
        }
    }

    private void writeDirections(int firstIndex) {
        for (int index = 1, offset = firstIndex; index < joints.size(); index++) {
            int[] joint = joints.get(index);
            for (int axis = 0; axis < joint.length; axis++) {
                signals[offset + axis] = signals[joint[axis]] - signals[joints.get(index - 1)[axis]];
            }
            float length = (float) Math.sqrt(ElementwiseKernel.sumSquares(signals, offset, joint.length));
            for (int end = offset + joint.length; offset < end; offset++) {
                signals[offset] /= length + Float.MIN_NORMAL;
            }
        }
    }

    private static List<int[]> selectColumns(List<AxisGroup> groups, AxisGroup.Kind kind) {
        return groups.stream()
                .filter(group -> group.kind() == kind)
                .map(group ->
                        group.columns().stream().mapToInt(Integer::intValue).toArray())
                .toList();
    }
}
