package dev.polyview.engine.io.table;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts one person from a flattened frame of OpenPose output. OpenPose lists all people in an order that can change
 * between frames, each as flat arrays of coordinates and confidences.
 */
final class OpenPoseParser {
    private static final Pattern KEYPOINT = Pattern.compile(
            "people\\.(?<person>\\d+)\\.(?<part>\\w+?)_keypoints(?:_(?<axes>[23])d)?\\.(?<index>\\d{1,6})");

    private OpenPoseParser() {}

    /**
     * Replaces the people in {@code frame} with the keypoints of the tallest person, named like {@code pose_0_x}, and
     * removes OpenPose's metadata. A frame in any other format is returned unchanged.
     */
    static Map<String, Double> selectTallestPerson(Map<String, Double> frame) {
        if (!frame.containsKey("version") && frame.keySet().stream().noneMatch(path -> path.startsWith("people."))) {
            return frame;
        }
        Map<String, Map<String, Double>> keypointsByPerson = new LinkedHashMap<>();
        Map<String, Double> result = new LinkedHashMap<>();
        frame.forEach((path, value) -> {
            Matcher keypoint = KEYPOINT.matcher(path);
            if (keypoint.matches()) {
                keypointsByPerson
                        .computeIfAbsent(keypoint.group("person"), _ -> new LinkedHashMap<>())
                        .put(formatColumnName(keypoint), value);
            } else if (!path.matches("version|part_candidates.*|people\\.\\d+\\.person_id.*")) {
                result.put(path, value);
            }
        });
        keypointsByPerson.values().stream()
                .max(Comparator.comparingDouble(OpenPoseParser::computeHeight))
                .ifPresent(result::putAll);
        return result;
    }

    private static String formatColumnName(Matcher keypoint) {
        boolean is3d = "3".equals(keypoint.group("axes"));
        List<String> componentNames = is3d ? List.of("x", "y", "z", "confidence") : List.of("x", "y", "confidence");
        int valueIndex = Integer.parseInt(keypoint.group("index"));
        return keypoint.group("part") + (is3d ? "_3d_" : "_") + valueIndex / componentNames.size() + "_"
                + componentNames.get(valueIndex % componentNames.size());
    }

    /** Returns the range of the y coordinates, ignoring the zeros of undetected keypoints. */
    private static double computeHeight(Map<String, Double> keypoints) {
        DoubleSummaryStatistics yStatistics = keypoints.entrySet().stream()
                .filter(entry -> entry.getKey().endsWith("_y") && entry.getValue() != 0)
                .mapToDouble(Map.Entry::getValue)
                .summaryStatistics();
        return yStatistics.getMax() - yStatistics.getMin();
    }
}
