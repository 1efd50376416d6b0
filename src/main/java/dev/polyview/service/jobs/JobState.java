package dev.polyview.service.jobs;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The life cycle of a job. The constant names are stored in {@code job.state}. */
public enum JobState {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    boolean isFinished() {
        return this != QUEUED && this != RUNNING;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
