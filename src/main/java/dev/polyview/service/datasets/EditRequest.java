package dev.polyview.service.datasets;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "Selects sequences by name, by filter or by both, and changes or removes them",
        example = "{\"select\": {\"labels\": [\"waving\"]}, \"label\": \"wave\"}")
record EditRequest(
        @Size(min = 1, message = "must not be empty") @Nullable
        List<@NotNull String> sequences,

        @Valid @Nullable SequenceFilter select,

        @Schema(description = "The new label") @Nullable String label,

        @Schema(
                description =
                        "Whether a new label that differs from another only in case or spacing is merged with it or kept. Without it, the label is rejected",
                allowableValues = {"merge", "keep"})
        @Nullable
        String similarLabels,

        @Schema(description = "The new actor. If the dataset already has this actor, the sequences are merged into it")
        @Nullable
        String actor,

        @Schema(description = "If true, the sequences are removed") @Nullable
        Boolean remove,

        @Schema(description = "If true, the response has the counts, and nothing is changed") @Nullable
        Boolean dryRun,

        @Schema(
                description =
                        "If the dataset has another revision, the edit is rejected with a 409. Send the revision of a dry run to change exactly the sequences that it counted")
        @Nullable
        Long expectedRevision) {}
