package dev.polyview.service.retention;

import dev.polyview.service.web.HasLocation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Schema(description = "An erasure. It omits the actor's name, and its lists reflect the current state")
record Erasure(
        @Schema(description = "Null in a dry run") @Nullable UUID id,

        @Schema(example = "exercises") String dataset,

        @Schema(description = "The number of deleted sequences", example = "12")
        int sequences,

        @Schema(description = "The projections that were fitted on the actor")
        List<String> projections,

        @Schema(description = "The model versions that were trained on the actor", example = "[\"coach@1\"]")
        List<String> models,

        @Schema(
                description =
                        "Sequences in any dataset that still reference the actor's files, which prevents their deletion")
        List<String> filesHeldBy)
        implements HasLocation {
    @Override
    public String path() {
        return "/v1/erasures" + (id == null ? "" : "/" + id);
    }
}
