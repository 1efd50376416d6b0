package dev.polyview.service.imports;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(description = "Fields without a description are as for importArchive")
record ImportRequest(
        @Schema(description = "The SHA-256 hash of each part, in order") @NotEmpty @Size(max = 10_000)
        List<@NotNull String> parts,

        @Nullable Boolean replace,
        @Nullable String pattern,
        @Nullable List<@NotNull String> idle,
        @Nullable Boolean dryRun,

        @Schema(
                description = ImportRequest.SIMILAR_LABELS_DESCRIPTION,
                allowableValues = {"merge", "keep"})
        @Nullable
        String similarLabels,

        @Schema(description = ImportRequest.RESTORE_ACTORS_DESCRIPTION) @Nullable
        List<@NotNull String> restoreActors,

        @Schema(description = "Whether a successful import creates the dataset if it does not exist") @Nullable
        Boolean create) {
    static final String SIMILAR_LABELS_DESCRIPTION =
            "Whether labels that differ only in case or spacing are one label or several. Without it, they are rejected";
    static final String RESTORE_ACTORS_DESCRIPTION =
            "Erased actors to accept again, in this and later imports. Requires the scope admin";
}
