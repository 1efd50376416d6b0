package dev.polyview.service.evaluations;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests reports and gates on a dataset in which one swipe is labelled as a push. */
class ReportTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET = createDatasetWithOneWrongLabel();
    private static final String FORMULA = "=1+1";

    @Test
    void reportsRestartRangePerActorAndTheMisclassifiedSequence() {
        JsonNode report = evaluate("'restarts': 3");
        List<JsonNode> predictions = report.get("predictions").valueStream().toList();

        assertThat(predictions).hasSize(3 * 36);
        assertThat(report.get("actors"))
                .allSatisfy(actor -> assertThat(actor.get("restarts")
                                .valueStream()
                                .map(JsonNode::asDouble)
                                .sorted())
                        .containsExactly(
                                actor.get("worst").asDouble(),
                                actor.get("median").asDouble(),
                                actor.get("best").asDouble()));
        assertThat(report.at("/mistakes/0/sequence").asString()).isEqualTo(FORMULA);
        assertThat(report.at("/mistakes/0/restarts").asInt()).isEqualTo(3);
        assertThat(report.get("logLoss").asDouble())
                .isCloseTo(
                        predictions.stream()
                                .mapToDouble(result ->
                                        -Math.log(result.get("labelProbability").asDouble()))
                                .average()
                                .orElseThrow(),
                        within(1e-9));
        assertThat(report.get("accuracy").asDouble())
                .isStrictlyBetween(
                        report.at("/interval/low").asDouble(),
                        report.at("/interval/high").asDouble());
    }

    @Test
    void failedGateListsReasons() {
        JsonNode failed =
                evaluate("'gate': {'accuracy': 0.5, 'worstActor': 0.95}").get("gate");

        assertThat(failed.get("passed").asBoolean()).isFalse();
        assertThat(toStrings(failed.get("reasons")))
                .anyMatch(reason -> reason.contains("'actor-3'"))
                .allMatch(reason -> reason.endsWith("below 0.95"));
        assertThat(evaluate("'gate': {'accuracy': 0.5, 'worstActor': 0.5}")
                        .at("/gate/passed")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void latestReportHasStablePathAndCsvEscapesFormulas() throws IOException, InterruptedException {
        evaluate("'seed': 1");
        JsonNode report = evaluate("'seed': 2");
        String latest = "/v1/evaluations/" + DATASET + "@latest";

        assertThat(API.get(latest)).isEqualTo(report);
        assertThat(toStrings(API.get(latest + "/rows?scope=mistake"), "sequence"))
                .contains(FORMULA);
        assertThat(API.send(latest + "/rows.csv", "").body().lines())
                .hasSize(1 + API.get(latest + "/rows").size())
                .contains(
                        "overall,,,,,,accuracy," + report.get("accuracy"),
                        "mistake,actor-3,'=1+1,,push,swipe,restarts,1.0");
        assertThat(API.send("/v1/evaluations/none@latest/rows.csv", "").statusCode())
                .isEqualTo(404);
    }

    @Test
    void storedModelReportsTrainingOverlapAndFailsTheGate() {
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'excludeActors': ['actor-4']}", DATASET);
        ImportArchiveBuilder renamed = ImportArchiveBuilder.of(SyntheticSensorData.of(1, 1));
        renamed.manifest.replaceAll(line -> line.replace(",actor-1,", ",other,"));
        String request = "'model': '" + DATASET + "', 'gate': {'accuracy': 0.5}";

        JsonNode unseen = evaluate(request + ", 'select': {'actors': ['actor-4']}");
        JsonNode copied = API.runJob(
                "/v1/evaluations", "{'dataset': '%s', %s}", API.importAsNewDataset(renamed.write()), request);

        assertThat(unseen.get("warnings")).isEmpty();
        assertThat(unseen.at("/gate/passed").asBoolean()).isTrue();
        assertThat(toStrings(evaluate(request).at("/seen/actors"))).containsExactly("actor-1", "actor-2", "actor-3");
        assertThat(copied.at("/seen/sequences")).hasSize(3);
        assertThat(copied.at("/gate/passed").asBoolean()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'gate': {'accuracy': 90}               | gate.accuracy must be
            'gate': {'best': 0.9}                  | gate.best is not a known field
            'gate': {}                             | at least one of
            'restarts': 0                          | restarts must be
            'protocol': {'folds': 9}               | only 4 actors
            'protocol': {'tag': 'site'}            | protocol.tag is 'site'
            'protocol': {'testActors': ['nobody']} | protocol.testActors contains 'nobody'
            'protocol': {'folds': 2, 'tag': 'a'}   | only one of
            'testViews': ['elbow']                 | testViews contains [elbow]
            """)
    void rejectsInvalidRequestBeforeQueueing(String fields, String cause) {
        assertProblem(422, () -> API.post("/v1/evaluations", "{'dataset': '%s', %s}", DATASET, fields))
                .contains(cause);
    }

    private static JsonNode evaluate(String fields) {
        return API.runJob("/v1/evaluations", "{'dataset': '%s', %s}", DATASET, fields);
    }

    private static String createDatasetWithOneWrongLabel() {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(4, 3));
        zip.manifest.replaceAll(line -> line.replace("actor-3-swipe-2,actor-3,swipe", FORMULA + ",actor-3,push"));
        return API.importAsNewDataset(zip.write());
    }
}
