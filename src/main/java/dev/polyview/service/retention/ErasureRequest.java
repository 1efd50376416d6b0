package dev.polyview.service.retention;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import org.jspecify.annotations.Nullable;

@Schema(example = "{\"dataset\": \"exercises\", \"actor\": \"actor-3\"}")
record ErasureRequest(
        @NotNull String dataset,
        @NotNull String actor,

        @Schema(description = "If true, returns the same report without deleting anything") @Nullable
        Boolean dryRun) {}
