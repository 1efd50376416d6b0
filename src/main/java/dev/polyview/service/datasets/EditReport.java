package dev.polyview.service.datasets;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

record EditReport(
        @Schema(example = "exercises") String dataset,

        @Schema(description = "The dataset's revision after the edit. A dry run does not change it", example = "2")
        long revision,

        @Schema(example = "12") int changed,
        int removed,

        @Schema(
                description =
                        "The id with which to undo the edit. Null for a removal, a dry run, or an edit that changed nothing")
        @Nullable
        UUID id) {}
