package dev.polyview.service.imports;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;

@Schema(description = "The result of an upload or import")
record ImportReport(
        @Schema(example = "exercises") String dataset,

        @Schema(description = "The dataset's revision after the import", example = "1")
        long revision,

        @Schema(description = "New sequences", example = "72")
        int added,

        @Schema(description = "Sequences that gained a view or a tag, or were replaced")
        int changed,

        @Schema(description = "Sequences that were already stored")
        int skipped,

        @Schema(
                description =
                        "Sequences that were deleted, because the new frame labels of their recording no longer produce them")
        Integer removed,

        @Schema(description = "Sequences that were not imported, because their actor has been erased from the dataset")
        Integer erased,

        @Schema(description = "Table cells that were empty or not numeric, and are interpolated")
        long missingCells,

        @Schema(description = "Potential problems, such as one clip under two actors")
        List<String> warnings,

        @Schema(description = "If true, the dataset is unchanged, and the counts describe what an import would do")
        boolean dryRun,

        @Schema(description = "In a dry run: the errors for which the import would be rejected")
        List<String> problems,

        @Schema(description = "In a dry run: the sequences that could be read, up to 10,000")
        List<PlannedSequence> sequences,

        @Schema(description = "The archive's files that no manifest row or pattern refers to, up to 1,000")
        List<String> unusedFiles) {
    static final int MAX_SEQUENCES = 10_000;
    static final int MAX_MESSAGES = 1000;

    ImportReport {
        // Stored reports of earlier releases lack these keys.
        removed = requireNonNullElse(removed, 0);
        erased = requireNonNullElse(erased, 0);
    }

    @Schema(name = "PlannedSequence")
    record PlannedSequence(
            String name,
            String actor,
            String label,
            @Schema(description = "Each view's file") Map<String, String> files,

            @Schema(description = "added, changed or skipped", example = "added")
            String outcome) {}
}
