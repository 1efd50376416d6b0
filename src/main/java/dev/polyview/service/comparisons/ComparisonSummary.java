package dev.polyview.service.comparisons;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;

/** An item of the list of comparisons. */
public record ComparisonSummary(
        UUID id,
        @JsonIgnore long position,
        @Schema(example = "exercises") String dataset,

        @Schema(description = "The name of the best candidate")
        String best,

        Instant createdAt) {}
