package dev.polyview.service.datasets;

import io.swagger.v3.oas.annotations.media.Schema;

record EditUndoReport(
        @Schema(example = "exercises") String dataset,

        @Schema(description = "The dataset's revision after the undo", example = "3")
        long revision,

        @Schema(description = "The number of sequences that have their former label and actor again", example = "12")
        int restored,

        @Schema(
                description =
                        "The number of sequences that were changed or removed after the edit, and are left as they are")
        int skipped) {}
