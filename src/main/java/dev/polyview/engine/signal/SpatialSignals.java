package dev.polyview.engine.signal;

import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.geometry.AxisGroup.Kind;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** Derives signals from a table's {@link AxisGroup}s. A signal is an array over time, and a missing one is NaN. */
final class SpatialSignals {
    private SpatialSignals() {}

    static List<float[]> computeOriented(List<float[]> columns, List<AxisGroup> groups) {
        List<float[]> signals = new ArrayList<>(columns);
        AxisGroup previousPoint = null;
        for (AxisGroup group : groups) {
            List<float[]> axes = selectAxes(columns, group);
            if (group.kind() == Kind.VECTOR) {
                signals.add(computeNorms(axes));
            } else {
                if (previousPoint != null && previousPoint.columns().size() == axes.size()) {
                    signals.addAll(normalize(subtract(axes, selectAxes(columns, previousPoint))));
                }
                previousPoint = group;
            }
        }
        return signals;
    }

    /**
     * Returns the columns that belong to no sensor, and each sensor's norm and its components along and across a
     * reference direction. Each reference adds its distances from its first and its last direction.
     *
     * @param referenceIndices for each group, the index of the sensor whose moving average is its reference direction
     */
    static List<float[]> computeInvariant(
            List<float[]> columns, List<AxisGroup> groups, List<Integer> referenceIndices, int smoothingRadius) {
        List<float[]> signals = new ArrayList<>();
        boolean[] isSensorAxis = new boolean[columns.size()];
        Map<Integer, List<float[]>> directionsByGroup = new TreeMap<>();
        for (int index = 0; index < groups.size(); index++) {
            if (groups.get(index).kind() == Kind.VECTOR) {
                groups.get(index).columns().forEach(column -> isSensorAxis[column] = true);
                addComponents(
                        selectAxes(columns, groups.get(index)),
                        directionsByGroup.computeIfAbsent(
                                referenceIndices.get(index),
                                reference -> normalize(selectAxes(columns, groups.get(reference)).stream()
                                        .map(axis -> PrefixSums.smooth(axis, smoothingRadius))
                                        .toList())),
                        signals);
            }
        }
        for (List<float[]> direction : directionsByGroup.values()) {
            signals.add(computeDistances(direction, 0));
            signals.add(computeDistances(direction, direction.getFirst().length - 1));
        }
        IntStream.range(0, columns.size())
                .filter(column -> !isSensorAxis[column])
                .forEach(column -> signals.add(columns.get(column)));
        return signals;
    }

    /** Returns the columns with each sensor's axes multiplied by the 3 x 3 matrix {@code rotation}. */
    static List<float[]> rotateSensors(List<float[]> columns, List<AxisGroup> groups, FMatrixRMaj rotation) {
        List<float[]> rotated = new ArrayList<>(columns);
        int frameCount = columns.getFirst().length;
        for (AxisGroup group : groups) {
            for (int row = 0; group.kind() == Kind.VECTOR && row < 3; row++) {
                float[] axis = new float[frameCount];
                for (int column = 0; column < 3; column++) {
                    ElementwiseKernel.addScaled(
                            columns.get(group.columns().get(column)),
                            0,
                            rotation.get(row, column),
                            axis,
                            0,
                            frameCount);
                }
                rotated.set(group.columns().get(row), axis);
            }
        }
        return rotated;
    }

    static List<float[]> selectAxes(List<float[]> columns, AxisGroup group) {
        return group.columns().stream().map(columns::get).toList();
    }

    static float[] computeNorms(List<float[]> axes) {
        float[] norms = computeDotProducts(axes, axes);
        ElementwiseKernel.computeSquareRoots(norms, norms, 0);
        return norms;
    }

    private static void addComponents(List<float[]> axes, List<float[]> direction, List<float[]> signals) {
        float[] norms = computeNorms(axes);
        float[] along = computeDotProducts(axes, direction);
        float[] across = new float[norms.length];
        for (float[] axis : axes) {
            float[] directionAxis = direction.get(axes.indexOf(axis));
            for (int frame = 0; frame < across.length; frame++) {
                float remainder = axis[frame] - along[frame] * directionAxis[frame];
                across[frame] += remainder * remainder;
            }
        }
        ElementwiseKernel.computeSquareRoots(across, across, 0);
        Collections.addAll(signals, norms, along, across);
    }

    private static float[] computeDistances(List<float[]> axes, int referenceFrame) {
        float[] distances = new float[axes.getFirst().length];
        for (float[] axis : axes) {
            float reference = axis[referenceFrame];
            for (int frame = 0; frame < distances.length; frame++) {
                distances[frame] += (axis[frame] - reference) * (axis[frame] - reference);
            }
        }
        ElementwiseKernel.computeSquareRoots(distances, distances, 0);
        return distances;
    }

    private static float[] computeDotProducts(List<float[]> a, List<float[]> b) {
        float[] products = new float[a.getFirst().length];
        for (int axis = 0; axis < a.size(); axis++) {
            float[] first = a.get(axis), second = b.get(axis);
            for (int frame = 0; frame < products.length; frame++) {
                products[frame] += first[frame] * second[frame];
            }
        }
        return products;
    }

    private static List<float[]> subtract(List<float[]> a, List<float[]> b) {
        List<float[]> differences = a.stream().map(float[]::clone).toList();
        for (int axis = 0; axis < a.size(); axis++) {
            ElementwiseKernel.addScaled(b.get(axis), 0, -1, differences.get(axis), 0, b.get(axis).length);
        }
        return differences;
    }

    /** Scales each frame to unit length in place. A zero vector remains zero. */
    private static List<float[]> normalize(List<float[]> axes) {
        float[] norms = computeNorms(axes);
        for (float[] axis : axes) {
            for (int frame = 0; frame < axis.length; frame++) {
                axis[frame] /= norms[frame] + Float.MIN_NORMAL;
            }
        }
        return axes;
    }
}
