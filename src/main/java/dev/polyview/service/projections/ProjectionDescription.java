package dev.polyview.service.projections;

import dev.polyview.engine.fusion.FusionMethod;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.snapshots.Snapshot;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** The API representation of a stored projection, which is also stored in {@code projection.description}. */
@Schema(name = "Projection", description = "A learned fusion of views")
public record ProjectionDescription(
        @Schema(example = "three-cameras") String name,
        Snapshot source,
        Recipe recipe,
        long seed,

        @Schema(description = "The actors that it was fitted on")
        List<String> actors,

        List<String> views,

        @Schema(description = "Fewer than the recipe's if the data's rank is lower", example = "150")
        int components,

        @Schema(
                description =
                        "The eigenvalue of each component, in descending order. For CCA of two views, 1 + the canonical correlation")
        List<Float> eigenvalues,

        @Schema(
                description =
                        "Each component's mean correlation between pairs of views. Empty for PCA or a single view")
        List<Double> correlations,

        Instant createdAt) {

    static ProjectionDescription of(String name, Snapshot source, Projection projection) {
        int components = projection.fusion().componentCount();
        return new ProjectionDescription(
                name,
                source,
                projection.recipe(),
                projection.seed(),
                projection.actors(),
                projection.schema().viewNames(),
                components,
                IntStream.range(0, components)
                        .mapToObj(projection.fusion().eigenvalues()::get)
                        .toList(),
                projection.recipe().fusion().method() == FusionMethod.PCA
                        ? List.of()
                        : projection.fusion().computeCorrelations(),
                Timestamps.now());
    }
}
