package dev.polyview.engine.io.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.ejml.data.DMatrixRMaj;

/** Groups the columns of a pose tracker's table by joint, and marks undetected joints as missing. */
final class PoseColumns {
    /** Matches the word in a column name that denotes a coordinate (x, y or z) or a confidence. */
    private static final Pattern COMPONENT_NAME = Pattern.compile(
            "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:(?<coordinate>[xyz])|visibility|presence|confidence|likelihood|score|conf|vis|[cv])(?![A-Za-z])");

    /** The minimum number of joints with a confidence column for a table to be treated as pose data. */
    private static final int MIN_JOINTS_WITH_CONFIDENCE = 5;

    /**
     * The minimum joint count of pose data without confidence columns. It is the size of a full skeleton, so that a few
     * three-axis sensors are not misclassified as joints.
     */
    static final int MIN_JOINTS_WITHOUT_CONFIDENCE = 13;

    /**
     * A joint with a positive confidence below this is undetected. MediaPipe reports estimated coordinates with a
     * visibility near 0 for such a joint, whereas OpenPose reports zero coordinates.
     */
    private static final double MIN_CONFIDENCE = 0.05;

    record Joint(List<Integer> coordinateColumns, List<Integer> confidenceColumns) {}

    private PoseColumns() {}

    /**
     * Sets the coordinates of undetected joints to NaN in place, and returns the indices of the confidence columns,
     * which are not features.
     */
    static Set<Integer> markMissingJoints(RawTable table) {
        List<Joint> joints = findJoints(table.columnNames());
        markMissingJoints(joints, table.values());
        return joints.stream()
                .flatMap(joint -> joint.confidenceColumns.stream())
                .collect(Collectors.toSet());
    }

    static void markMissingJoints(List<Joint> joints, DMatrixRMaj values) {
        for (Joint joint : joints) {
            for (int i = 0; i < values.numRows; i++) {
                int rowIndex = i;
                if (joint.coordinateColumns.stream().allMatch(columnIndex -> values.get(rowIndex, columnIndex) == 0)
                        || hasLowConfidence(joint, values, rowIndex)) {
                    joint.coordinateColumns.forEach(columnIndex -> values.set(rowIndex, columnIndex, Double.NaN));
                }
            }
        }
    }

    /** A confidence of exactly 0 is ignored, because MediaPipe does not estimate visibility for hands and faces. */
    private static boolean hasLowConfidence(Joint joint, DMatrixRMaj values, int rowIndex) {
        return joint.confidenceColumns.stream()
                .mapToDouble(columnIndex -> values.get(rowIndex, columnIndex))
                .anyMatch(confidence -> confidence > 0 && confidence < MIN_CONFIDENCE);
    }

    /** Returns the joints that have at least two coordinate columns, or an empty list if the table is not pose data. */
    static List<Joint> findJoints(List<String> columnNames) {
        Map<String, Joint> jointsByName = new LinkedHashMap<>();
        for (int columnIndex = 0; columnIndex < columnNames.size(); columnIndex++) {
            String name = columnNames.get(columnIndex);
            List<MatchResult> matches = COMPONENT_NAME.matcher(name).results().toList();
            if (!matches.isEmpty()) {
                MatchResult lastMatch = matches.getLast();
                Joint joint = jointsByName.computeIfAbsent(
                        name.substring(0, lastMatch.start()) + name.substring(lastMatch.end()),
                        _ -> new Joint(new ArrayList<>(), new ArrayList<>()));
                (lastMatch.group("coordinate") != null ? joint.coordinateColumns : joint.confidenceColumns)
                        .add(columnIndex);
            }
        }
        List<Joint> joints = jointsByName.values().stream()
                .filter(joint -> joint.coordinateColumns.size() >= 2)
                .toList();
        boolean hasConfidences = joints.stream()
                        .filter(joint -> !joint.confidenceColumns.isEmpty())
                        .count()
                >= MIN_JOINTS_WITH_CONFIDENCE;
        return hasConfidences || joints.size() >= MIN_JOINTS_WITHOUT_CONFIDENCE ? joints : List.of();
    }
}
