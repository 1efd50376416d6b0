package dev.polyview.service.imports;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.service.datasets.LabelSpellings;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored parameters of an import job.
 *
 * @param datasetId null if the dataset did not exist at submission
 * @param parts the hashes of the archive's blobs, which the job owns
 * @param similarLabels null, like {@code liftedErasureIds}, in a job that an earlier release submitted
 */
record ImportParameters(
        @Nullable UUID datasetId,
        String dataset,
        boolean keepOriginals,
        List<String> parts,
        boolean replace,
        @Nullable String pattern,
        List<String> idle,
        boolean dryRun,
        LabelSpellings.@Nullable Policy similarLabels,
        @Nullable List<UUID> liftedErasureIds) {
    MergeOptions toMergeOptions() {
        return new MergeOptions(
                replace,
                requireNonNullElse(similarLabels, LabelSpellings.Policy.REJECT),
                requireNonNullElse(liftedErasureIds, List.of()),
                dryRun);
    }

    ImportParameters withParts(List<String> partHashes) {
        return new ImportParameters(
                datasetId,
                dataset,
                keepOriginals,
                partHashes,
                replace,
                pattern,
                idle,
                dryRun,
                similarLabels,
                liftedErasureIds);
    }
}
