package dev.polyview.engine.recognition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One action in a long recording or a stream. Times are relative to the start of the recording, or on the stream's clock.
 *
 * @param repetitions null if the action does not repeat
 * @param repetitionSeconds the time at which each repetition ended, or null likewise
 */
public record Segment(
        String label,
        double startSeconds,
        double endSeconds,
        double probability,
        @Nullable Integer repetitions,
        @Nullable List<Double> repetitionSeconds) {}
