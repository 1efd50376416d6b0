package dev.polyview.service.comparisons;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.MatrixFixtures;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ComparisonTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET = createDatasetWithNoisyView();

    @Test
    void identicalRecipesTieAndDegradedRecipeIsClearlyWorse() {
        JsonNode candidates = API.runJob("/v1/comparisons", """
            {'dataset': '%s', 'restarts': 2, 'candidates': [
              {'name': 'crippled', 'recipe': {'preset': 'cca', 'l1': 1000}},
              {'name': 'one', 'recipe': {'preset': 'cca'}}]}""", DATASET).get("candidates");
        JsonNode same = API.runJob("/v1/comparisons", "{'dataset': '%s', 'candidates': [{}, {}]}", DATASET)
                .at("/candidates/1/difference");

        assertThat(toStrings(candidates, "name")).containsExactly("one", "crippled");
        assertThat(candidates.at("/0/difference/clear").asBoolean()).isTrue();
        assertThat(candidates.at("/0/difference/interval/low").asDouble()).isGreaterThan(0.2);
        assertThat(API.get(candidates.at("/0/evaluation").asString()).get("accuracy"))
                .isEqualTo(candidates.at("/0/accuracy"));
        assertThat(same.get("clear").asBoolean()).isFalse();
        assertThat(toStrings(same.get("actors"), "difference")).hasSize(5).containsOnly("0.0");
    }

    @Test
    void ranksViewSubsetsAndDeletesEvaluationsWithTheComparison() {
        JsonNode comparison = API.runJob(
                "/v1/comparisons", "{'dataset': '%s', 'viewSubsets': {'recipe': {'preset': 'cca'}}}", DATASET);
        JsonNode candidates = comparison.get("candidates");

        assertThat(comparison.get("baseline").asString()).isEqualTo("ankle + hip + wrist");
        assertThat(toStrings(candidates, "name")).hasSize(7).endsWith("hip");
        assertThat(candidates.at("/0/views")).as("one good view is enough").hasSize(1);

        API.client.delete("/v1/comparisons/" + comparison.get("id").asString());
        assertProblem(404, () -> API.get(candidates.at("/0/evaluation").asString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'seed': 1                                      | either candidates or viewSubsets
            'candidates': [{}, {'recipe': {'states': 0}}]  | candidates[1].recipe.states must be
            'candidates': [{}, {'recipe': {'stats': 3}}]   | candidates[1].recipe.stats is not a known
            'candidates': [{'name': 'a'}, {'name': 'a'}]   | has the name 'a'
            'viewSubsets': {'sizes': [4]}                  | sizes below
            """)
    void rejectsInvalidRequestBeforeQueueing(String fields, String cause) {
        assertProblem(422, () -> API.post("/v1/comparisons", "{'dataset': '%s', %s}", DATASET, fields))
                .contains(cause);
    }

    private static String createDatasetWithNoisyView() {
        List<SyntheticSensorData.Gesture> gestures = SyntheticSensorData.of(5, 2);
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(gestures);
        Random random = new Random(1);
        gestures.forEach(gesture -> zip.add(
                gesture,
                "hip",
                ".csv",
                ImportArchiveBuilder.toCsv(MatrixFixtures.toSimpleMatrix(
                                MatrixFixtures.sampleGaussian(30, SyntheticSensorData.COLUMN_COUNT, 1, random))
                        .toArray2())));
        return API.importAsNewDataset(zip.write());
    }
}
