package dev.polyview.service.evaluations;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What an evaluation tests. */
public enum EvaluationTask {
    /** Classifies each test sequence. */
    CLASSIFICATION,

    /** Also segments the whole recordings that contain the test sequences. */
    TIMELINE;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
