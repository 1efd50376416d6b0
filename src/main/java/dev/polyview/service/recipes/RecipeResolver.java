package dev.polyview.service.recipes;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.snapshots.SnapshotService;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Turns a {@link RecipeRequest} into a complete {@link Recipe} for the views of a dataset. A null request means the default preset. */
public final class RecipeResolver {

    private static final RecipeRequest DEFAULT = JsonMapper.shared().readValue("{}", RecipeRequest.class);

    private RecipeResolver() {}

    public static void requireKnownViews(
            String field, Collection<String> requestedViews, Collection<String> availableViews) {
        if (!availableViews.containsAll(requestedViews)) {
            throw new BadInputException(
                    "%s contains %s, but the views are %s",
                    field, new TreeSet<>(requestedViews), new TreeSet<>(availableViews));
        }
    }

    public static Recipe resolve(@Nullable RecipeRequest requested, SnapshotService.SnapshotSummary summary) {
        RecipeRequest request = requireNonNullElse(requested, DEFAULT);
        Map<String, ViewKind> kindsByView = new HashMap<>(summary.views());
        if (request.views() != null) {
            requireKnownViews("recipe.views", request.views(), kindsByView.keySet());
            kindsByView.keySet().retainAll(request.views());
        }
        Recipe recipe = applyOverrides(
                request, requireNonNullElse(request.preset(), Preset.DEFAULT).createRecipe(kindsByView));
        Recipe resolved = recipe.withMaskedViews(summary.maskedViews().stream()
                .filter(view -> recipe.descriptors().get(view) == DescriptorType.RADIAL)
                .toList());
        summary.requireFeaturesFor(resolved);
        return resolved;
    }

    /**
     * Resolves the recipe of a model on a stored projection, which fixes all settings except those of the classifiers.
     */
    public static Recipe resolveOnProjection(@Nullable RecipeRequest requested, Recipe projectionRecipe) {
        RecipeRequest request = requireNonNullElse(requested, DEFAULT);
        Map<String, ViewKind> kinds = new HashMap<>();
        projectionRecipe.descriptors().forEach((view, descriptor) -> kinds.put(view, descriptor.viewKind()));
        Recipe presetRecipe =
                request.preset() == null ? projectionRecipe : request.preset().createRecipe(kinds);
        Recipe recipe = applyOverrides(
                request,
                new Recipe(
                        presetRecipe.preset(),
                        projectionRecipe.descriptors(),
                        projectionRecipe.maskedViews(),
                        projectionRecipe.maxFrameCount(),
                        projectionRecipe.fusion(),
                        presetRecipe.classifier(),
                        presetRecipe.randomUnitCount(),
                        projectionRecipe.statedRates()));
        boolean changesFusionMethod = request.preset() != projectionRecipe.preset()
                && request.fusion() == null
                && presetRecipe.fusion().method() != recipe.fusion().method();
        if (changesFusionMethod
                || (request.views() != null && !new TreeSet<>(request.views()).equals(kinds.keySet()))
                || !recipe.descriptors().equals(projectionRecipe.descriptors())
                || !Objects.equals(recipe.maxFrameCount(), projectionRecipe.maxFrameCount())
                || !recipe.statedRates().equals(projectionRecipe.statedRates())
                || !recipe.fusion().equals(projectionRecipe.fusion())) {
            throw new BadInputException(
                    "the projection fuses %s by %s, which the recipe contradicts; with a projection, only classifier settings can be changed",
                    projectionRecipe.descriptors(), projectionRecipe.fusion().method());
        }
        return recipe;
    }

    private static Recipe applyOverrides(RecipeRequest request, Recipe base) {
        SortedMap<String, DescriptorType> descriptors = new TreeMap<>(base.descriptors());
        if (request.rates() != null) {
            requireKnownViews("recipe.rates", request.rates().keySet(), descriptors.keySet());
        }
        if (request.descriptor() != null) {
            request.descriptor().applyTo(descriptors);
        }
        return new Recipe(
                base.preset(),
                descriptors,
                new TreeSet<>(base.maskedViews()),
                request.frames() == null ? base.maxFrameCount() : request.frames(),
                RecipeOverrides.apply(request, base.fusion()),
                RecipeOverrides.apply(request, base.classifier()),
                requireNonNullElse(request.detectors(), base.randomUnitCount()),
                request.rates() == null ? base.statedRates() : new TreeMap<>(request.rates()));
    }
}
