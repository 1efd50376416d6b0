package dev.polyview.service.playback;

import dev.polyview.engine.io.ViewKind;
import dev.polyview.service.datasets.StoredSequence;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

@Schema(description = "A sequence's views on a common clock, aligned as for a model")
record Playback(StoredSequence sequence, double seconds, List<PlayedView> views) {

    record PlayedView(
            String name,
            ViewKind kind,
            double startSeconds,
            double endSeconds,

            @Schema(description = "The first 64 columns of a table")
            List<Trace> traces) {}

    record Trace(
            String column,

            @Schema(description = "Up to 400 evenly spaced samples. Empty if the column has no values")
            List<Double> values) {}
}
