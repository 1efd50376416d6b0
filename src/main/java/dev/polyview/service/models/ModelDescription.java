package dev.polyview.service.models;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.snapshots.Snapshot;
import dev.polyview.service.web.HasLocation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The API representation of a model version, which is also stored in {@code model.description}. */
@Schema(name = "Model", description = "One immutable version of a model")
public record ModelDescription(
        @Schema(example = "coach") String name,
        @Schema(example = "1") int version,
        Snapshot source,
        Recipe recipe,

        @Schema(description = "The stored projection that it was trained on, if any") @Nullable
        String projection,

        long seed,

        @Schema(description = "The actors that the classifiers were trained on")
        List<String> actors,

        List<String> labels,
        List<String> views,

        @Schema(description = "Each view's kind, columns and rate")
        InputSchema layout,

        @Schema(example = "150") int components,

        @Schema(description = "The number of hidden states", example = "18")
        int states,

        int weightCount,

        @Schema(description = "The number of nonzero weights after the L1 penalty")
        int nonZeroWeightCount,

        @Schema(description = "The 0-based indices of the fused components that have a nonzero weight")
        List<Integer> survivingComponents,

        @Schema(description = "The 0-based indices of the hidden states that have a nonzero weight for some label")
        List<Integer> survivingStates,

        List<String> warnings,
        Provenance provenance,

        @Schema(description = "The caller that imported the model, or null if it was trained by this service") @Nullable
        String importedBy,

        @Schema(description = "The SHA-256 hash of the model file")
        String sha256,

        Instant createdAt)
        implements HasLocation {

    @Override
    public String path() {
        return "/v1/models/" + ModelReference.format(name, version);
    }

    static ModelDescription of(
            String name, int version, ModelArtifact artifact, String sha256, @Nullable String importedBy) {
        Model model = artifact.model();
        InputSchema schema = model.projection().schema();
        return new ModelDescription(
                name,
                version,
                artifact.source(),
                artifact.recipe(),
                artifact.projection(),
                model.seed(),
                model.actors(),
                model.labels(),
                schema.viewNames(),
                schema,
                model.projection().fusion().componentCount(),
                model.hcrf().stateCount(),
                model.hcrf().weightCount(),
                model.hcrf().nonZeroWeightCount(),
                model.hcrf().findActiveFeatures(),
                model.hcrf().findActiveStates(),
                artifact.warnings(),
                artifact.provenance(),
                importedBy,
                sha256,
                Timestamps.now());
    }
}
