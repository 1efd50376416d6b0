package dev.polyview.service.predictions;

import dev.polyview.engine.recognition.Segment;
import dev.polyview.service.web.CsvExporter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

@Schema(description = "The actions in a long recording. Idle intervals and unknown actions have no segment")
record Timeline(
        UUID id,
        @Schema(example = "coach") String model,
        @Schema(example = "1") int version,

        @Schema(description = "The recording's duration", example = "600")
        double seconds,

        List<Segment> segments,

        @Schema(description = "One for each view that is out of range in most of the recording")
        List<String> warnings) {
    Timeline {
        // Stored timelines of earlier releases lack the key.
        warnings = Objects.requireNonNullElse(warnings, List.of());
    }

    byte[] toCsv() {
        return CsvExporter.toCsv(
                List.of("label", "startSeconds", "endSeconds", "probability", "repetitions"),
                segments.stream()
                        .map(segment -> Arrays.<@Nullable Object>asList(
                                segment.label(),
                                segment.startSeconds(),
                                segment.endSeconds(),
                                segment.probability(),
                                segment.repetitions())));
    }

    /** Formats the segments as WebVTT cues, with the labels escaped. */
    String toWebVtt() {
        return segments.stream()
                .map(segment -> "\n" + formatTimestamp(segment.startSeconds()) + " --> "
                        + formatTimestamp(segment.endSeconds()) + "\n"
                        + segment.label()
                                .replace("&", "&amp;")
                                .replace("<", "&lt;")
                                .replace(">", "&gt;") + "\n")
                .collect(Collectors.joining("", "WEBVTT\n", ""));
    }

    private static String formatTimestamp(double seconds) {
        Duration time = Duration.ofMillis(Math.round(1000 * seconds));
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%03d",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                time.toMillisPart());
    }
}
