package dev.polyview.service.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class InspectionTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET = API.importAsNewDataset(
            ImportArchiveBuilder.of(SyntheticSensorData.of(3, 3)).write());

    @Test
    void projectionReportsCorrelationsAndLabelledFrames() {
        JsonNode projection = API.runJob(
                "/v1/projections",
                "{'name': '%s', 'dataset': '%<s', 'recipe': {'preset': 'paper-cca', 'ridge': 0.001}}",
                DATASET);
        JsonNode frames = API.get("/v1/projections/" + DATASET + "/frames").get("frames");

        assertThat(projection.at("/correlations/0").asDouble()).isBetween(0.9, 1.0);
        assertThat(projection.at("/correlations/3").asDouble())
                .as("the views share three dimensions")
                .isCloseTo(0, within(0.15));
        assertThat(frames).allMatch(frame -> frame.get("components").size() == 3);
        assertThat(Set.copyOf(ApiTestClient.toStrings(frames, "label"))).hasSameElementsAs(SyntheticSensorData.LABELS);
    }

    @Test
    void modelReportsNonZeroWeightsAndWarnsIfThereAreNone() {
        JsonNode dense = train("{'preset': 'paper-cca', 'optimiser': 'lbfgs'}");
        JsonNode empty = train("{'preset': 'paper-cca', 'l1': 500}");

        assertThat(dense.get("survivingStates")).hasSize(22);
        assertThat(dense.get("survivingComponents"))
                .hasSize(dense.get("components").asInt());
        assertThat(empty.get("survivingStates")).isEmpty();
        assertThat(empty.get("survivingComponents")).isEmpty();
        assertThat(empty.get("warnings").toString()).contains("Lower recipe.l1");
    }

    @Test
    void predictionReturnsAStateForEachFrameOnRequest() {
        int states = train("{'preset': 'cca'}").get("states").asInt();
        SyntheticSensorData.Gesture unseenGesture = new SyntheticSensorData.Gesture(7, "push", 1);

        JsonNode path = API.client
                .postForm(
                        "/v1/models/" + DATASET + "/predictions?states=true",
                        new Multipart(Map.of(), TestFiles.createViewFiles(unseenGesture)))
                .get("states");

        assertThat(path)
                .hasSize(unseenGesture.generateFrames("wrist").length)
                .allMatch(state -> state.asInt() < states);
        assertThat(path.valueStream().distinct()).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'fusion': 'pca'",
                "'fusion': 'kcca', 'kappa': 0.01, 'landmarks': 50",
                "'fusion': 'kcca', 'absoluteBandwidth': 3, 'landmarks': 50"
            })
    void anyFusionCombinesWithAnyOptimiser(String fusion) {
        for (String optimiser : List.of("'adam'", "'sgd', 'l1': 0.5", "'lbfgs', 'epochs': 40")) {
            train("{'preset': 'paper-cca', 'descriptor': 'sensor-context', " + fusion + ", 'optimiser': " + optimiser
                    + "}");

            assertThat(SyntheticSensorData.LABELS)
                    .allMatch(
                            label -> API.predict(
                                            DATASET,
                                            TestFiles.createViewFiles(new SyntheticSensorData.Gesture(4, label, 1)))
                                    .get("label")
                                    .asString()
                                    .equals(label),
                            optimiser);
        }
    }

    private static JsonNode train(String recipe) {
        return API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'recipe': %s}", DATASET, recipe);
    }
}
