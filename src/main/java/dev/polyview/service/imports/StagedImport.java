package dev.polyview.service.imports;

import java.util.List;
import java.util.Set;

/**
 * The staged content of an upload or archive, before it is merged with the dataset.
 *
 * @param sequences each with those of its views that could be read
 * @param splitRecordingNames the recordings that frame labels have split into sequences
 * @param unusedFiles the archive's files that no manifest row or pattern refers to
 */
record StagedImport(
        List<StagedSequence> sequences,
        Set<String> splitRecordingNames,
        List<String> errors,
        List<String> warnings,
        List<String> unusedFiles) {
    static StagedImport of(StagedSequence sequence, List<String> warnings) {
        return new StagedImport(List.of(sequence), Set.of(), List.of(), warnings, List.of());
    }
}
