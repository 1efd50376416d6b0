package dev.polyview.service.datasets;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Schema(description = "A change of label or actor that can be undone")
record Edit(
        UUID id,

        @Schema(description = "The dataset's revision after the edit", example = "2")
        long revision,

        @Schema(description = "The new actor, or null if no restorable sequence had another") @Nullable
        String actor,

        @Schema(description = "The new label, or null if no restorable sequence had another", example = "wave")
        @Nullable
        String label,

        @Schema(description = "The number of sequences that the edit changed", example = "12")
        int changed,

        @Schema(description = "The number of those that have not been changed or removed since", example = "12")
        int restorable) {}
