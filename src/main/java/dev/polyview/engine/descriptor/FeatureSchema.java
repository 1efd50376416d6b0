package dev.polyview.engine.descriptor;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.ColumnRole;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The kind of a recording, and the columns of its feature matrix.
 *
 * @param featureCount the number of features per frame
 * @param featureNames the column names, or an empty list if the columns are unnamed
 */
public record FeatureSchema(
        @JsonProperty("kind") ViewKind kind,
        @JsonProperty("count") int featureCount,
        @JsonProperty("names") List<String> featureNames) {
    /** The index of an optional column that a recording lacks. */
    static final int ABSENT = -1;

    private static final int MAX_NAMES_IN_MESSAGE = 12;

    /** Returns whether {@link #findColumnIndices} accepts {@code actual}. */
    public boolean matches(FeatureSchema actual) {
        try {
            findColumnIndices(actual, Set.of());
            return true;
        } catch (BadInputException _) {
            return false;
        }
    }

    /** Returns this schema with the columns that only {@code other} has. Throws if the two schemas do not match. */
    public FeatureSchema mergeWith(FeatureSchema other) {
        Set<Integer> matchedColumns =
                Arrays.stream(findColumnIndices(other, Set.of())).boxed().collect(Collectors.toSet());
        if (featureNames.isEmpty()) {
            return other.featureCount == featureCount || (kind == ViewKind.VIDEO && other.featureCount > featureCount)
                    ? other
                    : this;
        }
        List<String> names = new ArrayList<>(featureNames);
        IntStream.range(0, other.featureCount)
                .filter(column -> !matchedColumns.contains(column))
                .forEach(column -> names.add(other.getColumnName(column)));
        return new FeatureSchema(kind, names.size(), List.copyOf(names));
    }

    /**
     * Returns, for each column of this schema, the index of the corresponding column in {@code actual}, or {@link #ABSENT}.
     * Columns are matched by name, ignoring case, if both schemas have names, and by position otherwise. {@code actual} may
     * lack the {@code optionalColumns}, and either schema may lack a column with a {@linkplain ColumnRole#isLabelName label's name}.
     *
     * @throws BadInputException if the kinds or the other columns differ
     */
    int[] findColumnIndices(FeatureSchema actual, Set<String> optionalColumns) {
        if (actual.kind != kind) {
            throw createMismatchException(actual);
        }
        if (kind == ViewKind.VIDEO) {
            return VideoTerm.findColumnIndices(featureCount, actual.featureCount);
        }
        boolean matchesByPosition =
                featureNames.isEmpty() || actual.featureNames.isEmpty() || featureNames.equals(actual.featureNames);
        if (matchesByPosition && actual.featureCount == featureCount) {
            return IntStream.range(0, featureCount).toArray();
        }
        return matchesByPosition
                ? matchRequiredByPosition(actual, optionalColumns)
                : matchByName(actual, optionalColumns);
    }

    private int[] matchRequiredByPosition(FeatureSchema actual, Set<String> optionalColumns) {
        int[] expectedColumns = findRequiredColumns(optionalColumns);
        int[] actualColumns = actual.findRequiredColumns(Set.of());
        if (expectedColumns.length != actualColumns.length) {
            throw createMismatchException(actual);
        }
        int[] indices = new int[featureCount];
        Arrays.fill(indices, ABSENT);
        for (int i = 0; i < expectedColumns.length; i++) {
            indices[expectedColumns[i]] = actualColumns[i];
        }
        return indices;
    }

    private int[] matchByName(FeatureSchema actual, Set<String> optionalColumns) {
        Map<String, Integer> unmatchedByName = new HashMap<>();
        for (int index = 0; index < actual.featureCount; index++) {
            unmatchedByName.put(actual.featureNames.get(index).toLowerCase(Locale.ROOT), index);
        }
        int[] indices = new int[featureCount];
        for (int column = 0; column < featureCount; column++) {
            indices[column] = requireNonNullElse(
                    unmatchedByName.remove(featureNames.get(column).toLowerCase(Locale.ROOT)), ABSENT);
            if (indices[column] == ABSENT && isRequired(column, optionalColumns)) {
                throw new BadInputException(
                        "the column '%s' is missing: %s",
                        featureNames.get(column),
                        createMismatchException(actual).getMessage());
            }
        }
        if (unmatchedByName.values().stream().anyMatch(column -> actual.isRequired(column, Set.of()))) {
            throw createMismatchException(actual);
        }
        return indices;
    }

    private int[] findRequiredColumns(Set<String> optionalColumns) {
        return IntStream.range(0, featureCount)
                .filter(column -> isRequired(column, optionalColumns))
                .toArray();
    }

    private boolean isRequired(int column, Set<String> optionalColumns) {
        return !optionalColumns.contains(getColumnName(column)) && !ColumnRole.isLabelName(getColumnName(column));
    }

    /** Returns the column's name, or its 1-based number if the columns are unnamed. */
    public String getColumnName(int columnIndex) {
        return featureNames.isEmpty() ? Integer.toString(columnIndex + 1) : featureNames.get(columnIndex);
    }

    private BadInputException createMismatchException(FeatureSchema actual) {
        return new BadInputException("expected %s, but got %s", formatSummary(), actual.formatSummary());
    }

    private String formatSummary() {
        if (kind == ViewKind.VIDEO) {
            return "video";
        }
        String firstNames =
                String.join(", ", featureNames.subList(0, Math.min(featureNames.size(), MAX_NAMES_IN_MESSAGE)));
        String nameList = featureNames.isEmpty()
                ? ""
                : " (" + firstNames + (featureCount > MAX_NAMES_IN_MESSAGE ? ", ...)" : ")");
        return "a table of " + featureCount + (featureCount == 1 ? " column" : " columns") + nameList;
    }
}
