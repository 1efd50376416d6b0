package dev.polyview.service.evaluations;

import dev.polyview.service.datasets.SequenceFilter;
import dev.polyview.service.recipes.RecipeRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(example = "{\"dataset\": \"exercises\", \"recipe\": {\"preset\": \"kcca\"}}")
record EvaluationRequest(
        @NotNull String dataset,

        @Schema(
                description =
                        "timeline also segments the whole recordings of the test sequences. Defaults to classification")
        @Nullable
        EvaluationTask task,

        @Valid @Nullable RecipeRequest recipe,

        @Schema(description = "A stored model to score, instead of training a recipe") @Nullable
        String model,

        @Valid @Nullable ProtocolRequest protocol,
        @Valid @Nullable SequenceFilter select,
        @Nullable List<@NotNull String> excludeActors,

        @Schema(description = "The number of random initialisations of each fold's HCRF. Defaults to 1")
        @Min(1)
        @Max(100)
        @Nullable
        Integer restarts,

        @Schema(description = "Defaults to 0") @Nullable Long seed,

        @Schema(description = "The subset of the training views to test on")
        @Size(min = 1, message = "must not be empty")
        @Nullable
        List<@NotNull String> testViews,

        @Valid @Nullable QualityGate gate) {}
