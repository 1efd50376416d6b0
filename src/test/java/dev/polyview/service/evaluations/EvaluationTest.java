package dev.polyview.service.evaluations;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EvaluationTest {
    private static final ApiTestClient API = SharedTestServer.getClient();

    private final ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2));

    @Test
    void metricsMatchThePredictions() {
        // One swipe is labelled as a push, so that there is a known mistake.
        zip.manifest.replaceAll(line -> line.replace("actor-3-swipe-2,actor-3,swipe", "actor-3-swipe-2,actor-3,push"));
        String dataset = API.importAsNewDataset(zip.write());

        JsonNode report = API.runJob(
                "/v1/evaluations", "{'dataset': '%s', 'recipe': {'preset': 'cca', 'descriptor': 'as-given'}}", dataset);

        List<JsonNode> predictions = report.get("predictions").valueStream().toList();
        List<JsonNode> correct = predictions.stream()
                .filter(result -> result.get("label").equals(result.get("predicted")))
                .toList();
        assertThat(predictions).hasSize(18);
        assertThat(report.get("accuracy").asDouble())
                .isCloseTo(correct.size() / 18.0, within(1e-12))
                .isBetween(0.7, 17.0 / 18 + 1e-9);
        for (JsonNode actor : report.get("actors")) {
            assertThat(actor.get("accuracy").asDouble())
                    .isEqualTo(countMatching(correct, "actor", actor.get("actor")) / 6);
        }
        for (int row = 0; row < 3; row++) {
            JsonNode score = report.get("labels").get(row);
            JsonNode label = score.get("label");
            double truePositives = countMatching(correct, "label", label);
            assertThat(score.get("recall").asDouble())
                    .isEqualTo(truePositives / countMatching(predictions, "label", label));
            assertThat(score.get("precision").asDouble())
                    .isEqualTo(truePositives / countMatching(predictions, "predicted", label));
            assertThat(report.at("/confusion/counts/" + row)
                            .valueStream()
                            .mapToDouble(JsonNode::asDouble)
                            .sum())
                    .isEqualTo(countMatching(predictions, "label", label));
        }
        assertThat(report.at("/confusion/counts/1/2").asInt())
                .as("a push taken for a swipe")
                .isPositive();
        assertThat(toStrings(API.get("/v1/evaluations?dataset=" + dataset).get("items"), "id"))
                .containsExactly(report.get("id").asString());
    }

    @Test
    void foldEqualsModelTrainedWithoutItsActor() {
        String dataset = API.importAsNewDataset(zip.write());
        Gesture testGesture = new Gesture(2, "push", 1);

        JsonNode report = API.runJob("/v1/evaluations", "{'dataset': '%s', 'testViews': ['wrist']}", dataset);
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'excludeActors': ['actor-2']}", dataset);

        JsonNode foldPrediction = report.get("predictions")
                .valueStream()
                .filter(result -> result.get("sequence").asString().equals(testGesture.name()))
                .findAny()
                .orElseThrow();
        JsonNode modelPrediction = API.predict(
                dataset, Map.of("wrist", TestFiles.createViewFiles(testGesture).get("wrist")));
        assertThat(modelPrediction.at("/probabilities/push").asDouble())
                .isCloseTo(foldPrediction.get("probability").asDouble(), within(1e-6));
    }

    @Test
    void rejectsSingleActorOrEmptyDataset() {
        assertProblem(422, () -> API.post("/v1/evaluations", "{'dataset': '%s'}", API.createDataset()))
                .contains("no sequences");
        assertProblem(
                        422,
                        () -> API.post(
                                "/v1/evaluations",
                                "{'dataset': '%s'}",
                                API.importAsNewDataset(ImportArchiveBuilder.of(SyntheticSensorData.of(1, 2))
                                        .write())))
                .contains("two actors");
    }

    private static double countMatching(List<JsonNode> results, String field, JsonNode value) {
        return (double) results.stream()
                .filter(result -> result.get(field).equals(value))
                .count();
    }
}
