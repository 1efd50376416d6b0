package dev.polyview.service.comparisons;

import dev.polyview.service.datasets.SequenceFilter;
import dev.polyview.service.evaluations.ProtocolRequest;
import dev.polyview.service.recipes.RecipeRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "Specify either candidates or viewSubsets",
        example =
                "{\"dataset\": \"exercises\", \"candidates\": [{\"recipe\": {\"preset\": \"cca\"}}, {\"recipe\": {\"preset\": \"kcca\"}}]}")
record ComparisonRequest(
        @NotNull String dataset,

        @Schema(description = "The first is the baseline")
        @Size(min = 2, max = ComparisonRequest.MAX_CANDIDATES)
        @Nullable
        List<@NotNull @Valid CandidateRequest> candidates,

        @Valid @Nullable ViewSubsets viewSubsets,
        @Valid @Nullable ProtocolRequest protocol,
        @Valid @Nullable SequenceFilter select,
        @Nullable List<@NotNull String> excludeActors,

        @Schema(description = "Defaults to 1") @Min(1) @Max(100) @Nullable
        Integer restarts,

        @Schema(description = "Defaults to 0") @Nullable Long seed) {

    static final int MAX_CANDIDATES = 128;

    record CandidateRequest(
            @Schema(description = "Defaults to the candidate's position and preset") @Nullable
            String name,

            @Valid @Nullable RecipeRequest recipe) {}

    @Schema(description = "Trains and tests one recipe on subsets of its views. The baseline uses all views")
    record ViewSubsets(
            @Valid @Nullable RecipeRequest recipe,

            @Schema(description = "The numbers of views in a subset. Defaults to all sizes", example = "[1, 2]")
            @Size(min = 1, message = "must not be empty")
            @Nullable
            List<@NotNull @Min(1) Integer> sizes) {}
}
