package dev.polyview.service.imports;

import dev.polyview.service.datasets.LabelSpellings;
import java.util.List;
import java.util.UUID;

/**
 * How staged sequences are merged into a dataset.
 *
 * @param liftedErasureIds the erasures whose actors an admin restores
 */
record MergeOptions(
        boolean replace, LabelSpellings.Policy similarLabels, List<UUID> liftedErasureIds, boolean dryRun) {}
