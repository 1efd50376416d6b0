package dev.polyview.service.evaluations;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An item of the list of evaluations. */
public record EvaluationSummary(
        UUID id,
        @JsonIgnore long position,
        @Schema(example = "exercises") String dataset,
        @Schema(example = "kcca") String preset,
        @Schema(example = "0.96") double accuracy,
        EvaluationTask task,

        @Schema(description = "Null unless the task is timeline") @Nullable
        Double frameAccuracy,

        @Schema(description = "Null unless the task is timeline") @Nullable
        Double meanRecall,

        @Schema(description = "Null unless the task is timeline") @Nullable
        Double segmentF1,

        @Schema(description = "The dataset's revision") long revision,

        @Schema(description = "The stored model that was scored") @Nullable
        String model,

        @Schema(description = "Null without a gate") @Nullable
        Boolean passed,

        Instant createdAt) {}
