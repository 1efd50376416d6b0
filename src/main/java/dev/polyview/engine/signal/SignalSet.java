package dev.polyview.engine.signal;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A set of signals that are derived from a table's columns. */
public enum SignalSet {
    /** The columns, with the norm of each sensor and the direction between consecutive joints. */
    ORIENTED,
    /** Like {@link #ORIENTED}, but the sensors of each training clip are rotated at random. */
    AUGMENTED,
    /** The signals that do not change if a sensor is rotated. */
    INVARIANT;

    /** Returns the name that is used in stored data. */
    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
