package dev.polyview.service.snapshots;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.service.datasets.SequenceFilter;
import dev.polyview.service.datasets.StoredSequence;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.UUID;

/** The sequences that a job uses: a filtered revision of a dataset. */
@Schema(
        description =
                "The sequences that a job uses: a filtered subset of a dataset, at the revision when the job was submitted")
public record Snapshot(
        @JsonProperty("datasetId")
        @Schema(description = "Distinguishes the dataset from a later one with the same name")
        UUID datasetId,

        @JsonProperty("dataset") @Schema(example = "exercises")
        String dataset,

        @JsonProperty("revision") @Schema(example = "1") long revision,
        @JsonProperty("select") SequenceFilter select,
        @JsonProperty("excludeActors") List<String> excludeActors) {

    boolean includes(StoredSequence sequence) {
        return select.matches(sequence) && !excludeActors.contains(sequence.actor());
    }
}
