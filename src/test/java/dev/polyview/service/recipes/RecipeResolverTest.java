package dev.polyview.service.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.snapshots.SnapshotService;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class RecipeResolverTest {
    private static final SortedMap<String, ViewKind> VIEWS =
            new TreeMap<>(Map.of("front", ViewKind.VIDEO, "side", ViewKind.VIDEO, "wrist", ViewKind.TABLE));

    @Test
    void missingRequestGivesTheDefaultPresetOnAllViews() {
        assertThat(RecipeResolver.resolve(null, createSummary(true))).isEqualTo(Preset.DEFAULT.createRecipe(VIEWS));
    }

    @Test
    void overridesReplaceOnlyTheNamedSettings() {
        Recipe recipe = resolve("{'preset': 'kcca', 'views': ['wrist'], 'components': 7, 'privateStates': 2}");

        assertThat(recipe.descriptors()).containsExactly(entry("wrist", DescriptorType.SENSOR_CONTEXT));
        JsonNode json = JsonMapper.shared().valueToTree(recipe);
        assertThat(json.at("/fusion/components").asInt()).isEqualTo(7);
        assertThat(json.at("/fusion/landmarks").asInt()).isEqualTo(400);
        assertThat(json.at("/classifier/privateStates").asInt()).isEqualTo(2);
        assertThat(json.at("/classifier/statesPerLabel").isNull()).isTrue();
    }

    @Test
    void changingTheOptimizerUsesThatOptimizersDefaults() {
        assertThat(resolve("{'optimiser': 'sgd'}").classifier())
                .isEqualTo(resolve("{'preset': 'paper-cca'}").classifier());
    }

    @Test
    void descriptorAppliesByKindOrByView() {
        assertThat(resolve("{'descriptor': 'radial'}").descriptors().values())
                .containsExactly(DescriptorType.RADIAL, DescriptorType.RADIAL, DescriptorType.MULTI_SCALE);
        assertThat(resolve("{'descriptor': {'side': 'radial'}}").descriptors().values())
                .containsExactly(DescriptorType.MOTION_GRID, DescriptorType.RADIAL, DescriptorType.MULTI_SCALE);
    }

    @Test
    void onlyRadialViewsUseTheirMasks() {
        assertThat(resolve("{}").maskedViews()).isEmpty();
        assertThat(resolve("{'preset': 'paper-cca'}").maskedViews()).containsExactly("front");
    }

    @Test
    void radialDescriptorWithoutMasksRequiresOriginalFiles() {
        assertThatThrownBy(() -> RecipeResolver.resolve(parse("{'descriptor': 'radial'}"), createSummary(false)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("view 'side' requires masks or original files");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'views': ['top']}                     | recipe.views contains [top]
        {'descriptor': {'wrist': 'radial'}}    | radial is for video views
        {'fusion': 'cca', 'landmarks': 10}     | recipe.landmarks has no effect
        {'kappa': 0.1, 'ridge': 0.1}           | recipe.ridge has no effect
        {'l2': 1}                              | recipe.l2 has no effect
        {'states': 4, 'privateStates': 2}      | recipe.states has no effect
        """)
    void rejectsInapplicableSetting(String request, String expectedMessage) {
        assertThatThrownBy(() -> resolve(request))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void storedProjectionAllowsOnlyClassifierChanges() {
        Recipe projectionRecipe = resolve("{'preset': 'cca', 'components': 9}");

        Recipe recipe = RecipeResolver.resolveOnProjection(parse("{'epochs': 3}"), projectionRecipe);

        assertThat(recipe).isEqualTo(resolve("{'preset': 'cca', 'components': 9, 'epochs': 3}"));
        for (String request :
                List.of("{'components': 8}", "{'preset': 'kcca'}", "{'views': ['front']}", "{'frames': 5}")) {
            assertThatThrownBy(() -> RecipeResolver.resolveOnProjection(parse(request), projectionRecipe))
                    .as(request)
                    .hasMessageContaining("only classifier settings");
        }
    }

    private static Recipe resolve(String request) {
        return RecipeResolver.resolve(parse(request), createSummary(true));
    }

    private static RecipeRequest parse(String json) {
        return JsonMapper.shared().readValue(json.replace('\'', '"'), RecipeRequest.class);
    }

    private static SnapshotService.SnapshotSummary createSummary(boolean hasOriginals) {
        return new SnapshotService.SnapshotSummary(
                null, VIEWS, Set.of("front"), hasOriginals, new TrainingSet(List.of()));
    }
}
