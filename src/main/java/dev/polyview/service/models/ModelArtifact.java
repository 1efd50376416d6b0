package dev.polyview.service.models;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.snapshots.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The root of a model file. It omits the model's name and version, which the registry assigns.
 *
 * @param recipe the recipe that the classifiers were trained with
 * @param projection the name of the stored projection that was reused, if any
 */
public record ModelArtifact(
        @JsonProperty("provenance") Provenance provenance,
        @JsonProperty("source") Snapshot source,
        @JsonProperty("recipe") Recipe recipe,
        @JsonProperty("projection") @Nullable String projection,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("model") Model model) {

    List<String> computeLineage() {
        return Lineage.of(source.dataset(), model);
    }
}
