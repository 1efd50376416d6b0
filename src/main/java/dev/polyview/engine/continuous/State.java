package dev.polyview.engine.continuous;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is happening at one instant of a stream. Times are on the input's clock.
 *
 * @param receivedSeconds the time of the newest input that was used
 * @param label null if the subject is idle or absent, or the action is unknown
 * @param probability that of the label, or 0 without one
 * @param repetitions the count so far, or null if the action does not repeat
 * @param warnings one for each view that has been out of range in most of the recent input
 */
public record State(
        double seconds,
        double receivedSeconds,
        @Nullable String label,
        double probability,
        @Nullable Integer repetitions,
        List<String> warnings) {}
