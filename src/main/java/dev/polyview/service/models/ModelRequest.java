package dev.polyview.service.models;

import dev.polyview.service.datasets.SequenceFilter;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recipes.RecipeRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(example = "{\"name\": \"coach\", \"dataset\": \"exercises\"}")
record ModelRequest(
        @Schema(description = "Reusing a name adds a version")
        @NotNull
        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
        String name,

        @NotNull String dataset,
        @Valid @Nullable RecipeRequest recipe,

        @Schema(description = "A stored projection to use instead of fitting one")
        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
        @Nullable
        String projection,

        @Valid @Nullable SequenceFilter select,
        @Nullable List<@NotNull String> excludeActors,

        @Schema(description = "Defaults to 0") @Nullable Long seed) {}
