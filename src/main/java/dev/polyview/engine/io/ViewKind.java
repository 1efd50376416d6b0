package dev.polyview.engine.io;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The type of a view's data: video frames, or a table of numeric features. */
public enum ViewKind {
    VIDEO,
    TABLE;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
