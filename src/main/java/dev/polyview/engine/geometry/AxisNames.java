package dev.polyview.engine.geometry;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Groups the column names that differ only in an axis letter, ignoring case. */
final class AxisNames {
    private static final Pattern QUATERNION_NAME = Pattern.compile("quat|(?<![a-z])q[_.]?x");
    private static final Pattern SENSOR_NAME = Pattern.compile("acc|gyr|magn|(?<![a-z])mag|grav|veloc|force|torque");
    private static final Pattern JOINT_NAME = Pattern.compile("joint|landmark|keypoint|marker|nose");

    private final List<String> names;
    private final Map<String, Integer> columnsByName = new HashMap<>();

    AxisNames(List<String> columnNames) {
        names = columnNames.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        for (int column = 0; column < names.size(); column++) {
            columnsByName.putIfAbsent(names.get(column), column);
        }
    }

    /** Returns the columns of each disjoint x, y pair and x, y, z triple. Quaternions are omitted. */
    List<List<Integer>> findGroups() {
        List<List<Integer>> groups = new ArrayList<>();
        Set<Integer> groupedColumns = new HashSet<>();
        for (String name : names) {
            for (int index = name.lastIndexOf('x'); index >= 0; index = name.lastIndexOf('x', index - 1)) {
                List<Integer> columns = findAxisColumns(name, index, "xyz");
                boolean isQuaternion = !findAxisColumns(name, index, "w").isEmpty()
                        || QUATERNION_NAME.matcher(name).find();
                if (columns.size() >= 2 && !isQuaternion && Collections.disjoint(groupedColumns, columns)) {
                    groupedColumns.addAll(columns);
                    groups.add(columns);
                }
            }
        }
        return groups;
    }

    boolean hasSensorName(List<Integer> group) {
        return matchesName(SENSOR_NAME, group);
    }

    boolean hasJointName(List<Integer> group) {
        return matchesName(JOINT_NAME, group);
    }

    private boolean matchesName(Pattern pattern, List<Integer> group) {
        return !names.isEmpty() && pattern.matcher(names.get(group.getFirst())).find();
    }

    /** Substitutes each of {@code axes} at {@code index} of {@code name}, until no column has the resulting name. */
    private List<Integer> findAxisColumns(String name, int index, String axes) {
        return axes.chars()
                .mapToObj(axis -> name.substring(0, index) + (char) axis + name.substring(index + 1))
                .takeWhile(columnsByName::containsKey)
                .map(columnsByName::get)
                .toList();
    }
}
