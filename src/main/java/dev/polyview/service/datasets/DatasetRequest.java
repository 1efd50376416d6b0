package dev.polyview.service.datasets;

import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;

record DatasetRequest(
        @Schema(example = "exercises")
        @NotNull
        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
        String name,

        @Schema(description = "Whether to store the uploaded files in addition to their features. Defaults to true")
        @Nullable
        Boolean keepOriginals) {}
