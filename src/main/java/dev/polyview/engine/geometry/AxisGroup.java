package dev.polyview.engine.geometry;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * The columns of a table that are the components of one spatial quantity.
 *
 * @param columns indices among the view's used columns, in x, y, z order
 */
public record AxisGroup(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("columns") List<Integer> columns) {
    public enum Kind {
        /** A three-axis sensor, such as an accelerometer, a gyroscope or a magnetometer. */
        VECTOR,
        /** A joint or marker of a skeleton, in two or three dimensions. */
        POINT;

        /** Returns the name that is used in the API and in stored data. */
        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public AxisGroup {
        Objects.requireNonNull(kind, "an axis group's kind is null");
        columns = List.copyOf(columns);
        if (columns.size() != 3 && !(kind == Kind.POINT && columns.size() == 2)) {
            throw new IllegalArgumentException(
                    "an axis group of kind %s cannot have %d columns".formatted(kind, columns.size()));
        }
    }
}
