package dev.polyview.service.models;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ModelTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET = API.importAsNewDataset(
            ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2)).write());
    private static final String MODEL =
            train(TestFiles.generateName(), "'seed': 0").get("name").asString();
    private static final Gesture UNSEEN_GESTURE = new Gesture(7, "swipe", 1);

    @Test
    void classifiesUnseenActorFromAllViewsOrOne() {
        JsonNode fromBothViews = API.predict(MODEL, TestFiles.createViewFiles(UNSEEN_GESTURE));
        JsonNode fromOneView = API.predict(
                MODEL, Map.of("ankle", TestFiles.createViewFiles(UNSEEN_GESTURE).get("ankle")));

        assertThat(List.of(fromBothViews, fromOneView)).allSatisfy(response -> {
            assertThat(response.get("label").asString()).isEqualTo("swipe");
            assertThat(response.get("unknown").asBoolean()).isFalse();
            assertThat(response.get("probabilities")
                            .valueStream()
                            .mapToDouble(JsonNode::asDouble)
                            .sum())
                    .isCloseTo(1, within(1e-9));
        });
        assertThat(fromBothViews.at("/views/wrist/weight").asDouble()).isCloseTo(0.5, within(0.1));
        assertThat(fromOneView.at("/views/wrist/weight").asDouble()).isZero();
    }

    @Test
    void matchesColumnsByNameAndTreatsJsonLikeFiles() {
        List<List<Double>> reversedColumns = Arrays.stream(UNSEEN_GESTURE.generateFrames("wrist"))
                .map(frame -> Arrays.stream(frame).boxed().toList().reversed())
                .toList();

        JsonNode response = API.post(
                "/v1/models/" + MODEL + "/predictions/json",
                "{'views': [{'name': 'wrist', 'columns': ['W', 'Z', 'Y', 'X'], 'frames': %s}]}",
                reversedColumns);

        assertThat(response)
                .isEqualTo(API.predict(
                        MODEL,
                        Map.of(
                                "wrist",
                                TestFiles.createViewFiles(UNSEEN_GESTURE).get("wrist"))));
    }

    @Test
    void listsColumnsInDatasetOrder() {
        String dataset = API.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        API.upload(
                dataset,
                "a",
                "a",
                "push",
                Map.of("wrist", TestFiles.createFile("a.csv", "w,z,y,x\n1,2,3,4\n0,1,1,2\n".getBytes(UTF_8))));

        JsonNode model = API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        assertThat(toStrings(model.at("/layout/views/1/columns/names"))).containsExactly("x", "y", "z", "w");
    }

    @Test
    void treatsNaNLiteralAsMissing() throws IOException, InterruptedException {
        String table = "\"frames\": [[1, 2, 3, 4], [2, NaN, 3, 1], [0, 1, 1, 2]]";

        assertThat(API.send(
                                "/v1/models/" + MODEL + "/predictions/json",
                                "{\"views\": [{\"name\": \"wrist\", " + table + "}]}")
                        .body())
                .contains("\"missingCells\":1");
        assertThat(API.predict(
                                MODEL,
                                Map.of("wrist", TestFiles.createFile("a.json", ("{" + table + "}").getBytes(UTF_8))))
                        .at("/views/wrist/missingCells")
                        .asInt())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100_000})
    void acceptsRecordingOfAnyLength(int frames) {
        JsonNode response = API.predict(
                MODEL,
                Map.of(
                        "ankle",
                        TestFiles.createFile(
                                "a.npy", NpyFiles.encode(UNSEEN_GESTURE.generateFrames("ankle", frames)))));

        assertThat(response.get("probabilities")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .isCloseTo(1, within(1e-9));
    }

    @Test
    void constantInputIsUnknownAndMissingCellsAreCounted() {
        JsonNode response = API.predict(
                MODEL,
                Map.of("wrist", TestFiles.createFile("a.csv", "x,y,z,w\n1,2,3,4\n1,,3,4\n1,2,3,4\n".getBytes(UTF_8))));

        assertThat(response.get("unknown").asBoolean()).isTrue();
        assertThat(response.at("/views/wrist/missingCells").asInt()).isEqualTo(1);
    }

    @Test
    void excludesConstantViewNextToAWorkingOne() {
        Path ankle = TestFiles.createViewFiles(UNSEEN_GESTURE).get("ankle");

        JsonNode response = API.predict(
                MODEL,
                Map.of(
                        "ankle",
                        ankle,
                        "wrist",
                        TestFiles.createFile("a.csv", ImportArchiveBuilder.toCsv(new double[45][4]))));

        assertThat(response.at("/views/wrist/setAside").asBoolean()).isTrue();
        assertThat(response.at("/views/ankle/weight").asDouble()).isEqualTo(1);
        assertThat(response.at("/probabilities/swipe").asDouble())
                .isCloseTo(
                        API.predict(MODEL, Map.of("ankle", ankle))
                                .at("/probabilities/swipe")
                                .asDouble(),
                        within(0.01));
    }

    @Test
    void rejectsUnknownViewOrColumnsAndNamesTheExpectedOnes() {
        Path renamed = TestFiles.createFile("a.csv", "x,y,z,q\n1,2,3,4\n0,1,1,2\n".getBytes(UTF_8));
        Path narrow = TestFiles.createFile("a.npy", NpyFiles.encode(new double[9][3]));

        assertProblem(422, () -> API.predict(MODEL, Map.of("elbow", renamed))).contains("[ankle, wrist]", "[elbow]");
        assertProblem(422, () -> API.predict(MODEL, Map.of("wrist", renamed))).contains("(x, y, z, w)", "(x, y, z, q)");
        assertProblem(422, () -> API.predict(MODEL, Map.of("ankle", narrow)))
                .contains("ankle", "4 columns", "3 columns");
    }

    @Test
    void reusedNameAddsVersionAndLeavesEarlierOnesUnchanged() {
        String name = TestFiles.generateName();
        train(name, "'seed': 1");
        JsonNode first = API.predict(name, TestFiles.createViewFiles(UNSEEN_GESTURE));

        train(name, "'seed': 2");

        assertThat(API.predict(name + "@1", TestFiles.createViewFiles(UNSEEN_GESTURE)))
                .isEqualTo(first);
        assertThat(API.predict(name, TestFiles.createViewFiles(UNSEEN_GESTURE))
                        .get("version")
                        .asInt())
                .isEqualTo(2);
        assertThat(toStrings(API.get("/v1/models/" + name + "/versions").get("items"), "version"))
                .containsExactly("2", "1");
        API.client.delete("/v1/models/" + name);
        assertProblem(404, () -> API.get("/v1/models/" + name + "@1"));
        assertThat(train(name, "'seed': 1").get("version").asInt()).isEqualTo(3);
    }

    @Test
    void storedProjectionGivesTheSameModelAndCanThenBeDeleted() {
        String name = TestFiles.generateName();
        JsonNode projection = API.runJob(
                "/v1/projections",
                "{'name': '%s', 'dataset': '%s', 'recipe': {'preset': 'cca'}, 'excludeActors': ['actor-1']}",
                name,
                DATASET);
        train(name, "'projection': '" + name + "', 'excludeActors': ['actor-1']");
        train(name, "'recipe': {'preset': 'cca'}, 'excludeActors': ['actor-1']");

        API.client.delete("/v1/projections/" + name);

        assertThat(projection.get("components").asInt())
                .as("at most what two views of 16 features have")
                .isBetween(16, 32)
                .isEqualTo(projection.get("eigenvalues").size());
        assertThat(API.predict(name + "@1", TestFiles.createViewFiles(UNSEEN_GESTURE))
                        .get("probabilities"))
                .isEqualTo(API.predict(name + "@2", TestFiles.createViewFiles(UNSEEN_GESTURE))
                        .get("probabilities"));
    }

    @Test
    void rejectsProjectionFittedOnAnExcludedActor() {
        String name = TestFiles.generateName();
        API.runJob("/v1/projections", "{'name': '%s', 'dataset': '%s'}", name, DATASET);

        assertProblem(422, () -> train(name, "'projection': '" + name + "', 'excludeActors': ['Actor-2']"))
                .contains("excluded actors [actor-2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'excludeActors': ['actor-l']                | contains 'actor-l'
            'select': {'labels': ['push']}              | at least two labels
            'recipe': {'preset': 'best'}                | recipe.preset must be one of
            'recipe': {'epoch': 3}                      | recipe.epoch is not a known field
            'recipe': {'components': 0}                 | recipe.components must be
            'recipe': {'kappa': -1}                     | recipe.kappa must be
            'recipe': {'preset': 'cca', 'kappa': 0.1}   | recipe.kappa has no effect
            'recipe': {'optimiser': 'lbfgs', 'l1': 1}   | recipe.l1 has no effect
            'recipe': {'optimiser': 'newton'}           | recipe.optimiser must be one of
            'recipe': {'views': ['elbow']}              | recipe.views contains [elbow]
            'recipe': {'descriptor': 'motion-grid'}     | is for video views
            'recipe': {'descriptor': {'wrist': 'fast'}} | 'fast' is not one of
            """)
    void rejectsInvalidRequestBeforeQueueing(String fields, String cause) {
        assertProblem(422, () -> API.post("/v1/models", "{'name': 'never', 'dataset': '%s', %s}", DATASET, fields))
                .contains(cause);
    }

    private static JsonNode train(String name, String fields) {
        return API.runJob("/v1/models", "{'name': '%s', 'dataset': '%s', %s}", name, DATASET, fields);
    }
}
