package dev.polyview.engine.range;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * A three-axis sensor or a single column, whose range is checked as one quantity.
 *
 * @param columns indices among the view's used columns
 * @param maxLogExcess the natural logarithm of the factor by which a clip's magnitude may be outside the training range
 * @param maxDegrees the maximum angle from the mean of a {@link Role#GRAVITY} channel to the nearest training clip's
 */
public record Channel(
        @JsonProperty("columns") List<Integer> columns,
        @JsonProperty("role") Role role,
        @JsonProperty("maxLogExcess") double maxLogExcess,
        @JsonProperty("maxDegrees") double maxDegrees) {
    public enum Role {
        /** The magnitude depends on the movement, as that of a gyroscope or a muscle signal does. */
        @JsonProperty("signal")
        SIGNAL,
        /** The magnitude is nearly constant, but the direction depends on the heading, as a magnetometer's does. */
        @JsonProperty("field")
        FIELD,
        /** The mean is gravity, as an accelerometer's is. */
        @JsonProperty("gravity")
        GRAVITY
    }
}
