package dev.polyview.service.evaluations;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.WaveTables.createArchive;
import static dev.polyview.testsupport.WaveTables.generateNoise;
import static dev.polyview.testsupport.WaveTables.generateWave;
import static dev.polyview.testsupport.WaveTables.toCsv;
import static dev.polyview.testsupport.WaveTables.toTimedCsv;
import static dev.polyview.testsupport.WaveTables.toUntimedCsv;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.WaveTables.Take;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The signals are pure noise unless a test says otherwise, so an accuracy far above 0.25 is a leak. */
class LeakageTest {
    private final ApiTestClient api = SharedTestServer.getClient();

    @Test
    void columnThatIsConstantInEveryClipIsNotAFeature() {
        String dataset = importTables(take -> toCsv("target", _ -> take.label(), generateNoise(40, take.seed())));

        JsonNode report = evaluate(dataset);
        JsonNode model = api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        assertThat(report.get("accuracy").asDouble()).isLessThan(0.45);
        assertThat(report.get("warnings").toString()).contains("[target] of view 'imu' are not used");
        assertThat(toStrings(model.at("/layout/views/0/ignoredColumns"))).containsExactly("target");
        double[][] frames = generateNoise(40, -1);
        JsonNode withoutColumn = predict(dataset, toUntimedCsv(frames));
        assertThat(predict(dataset, toCsv("target", _ -> 3, frames))).isEqualTo(withoutColumn);
        assertThat(predict(dataset, toUntimedCsv(frames).replaceAll("(?m)^frame.*\n|^\\d+,", "")))
                .isEqualTo(withoutColumn);
    }

    @Test
    void signalWithALabelsNameIsAFeatureEvenIfSomeFilesLackIt() {
        ImportArchiveBuilder zip = createArchive(4, 4, 3, take -> {
            double[][] signal = generateWave(take.label(), 60, take.seed());
            return toCsv(
                    "activity", index -> take.seed() == 0 ? 0 : signal[index][0], generateNoise(60, take.seed() + 50));
        });
        String dataset = api.createDataset();

        assertThat(api.importInto(dataset, zip.write()).get("warnings").toString())
                .contains("'activity' of view 'imu' is not used");
        assertThat(evaluate(dataset).get("accuracy").asDouble()).isGreaterThan(0.7);
    }

    @Test
    void foldsAndGatesIgnoreCopiesInAnotherFormat() {
        String dataset = importTables(take -> {
            double[][] frames = generateNoise(40, new Take(take.actor() % 2, take.label(), take.index()).seed());
            return take.actor() < 2
                    ? toTimedCsv(0, frames)
                    : toTimedCsv(1.7e9, frames).replaceAll("(\\.\\d{3})\\d+(?=[,\n])", "$1");
        });

        JsonNode report = evaluate(dataset);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'excludeActors': ['a2', 'a3']}", dataset);
        JsonNode scored = api.runJob(
                "/v1/evaluations",
                "{'dataset': '%s', 'model': '%<s', 'select': {'actors': ['a2']}, 'gate': {'accuracy': 0.1}}",
                dataset);

        assertThat(report.get("accuracy").asDouble()).isLessThan(0.45);
        assertThat(report.get("warnings")).hasSize(32);
        assertThat(api.get("/v1/datasets/" + dataset + "/health").get("duplicates"))
                .hasSize(32);
        assertThat(scored.at("/seen/sequences")).hasSize(16);
        assertThat(scored.at("/gate/passed").asBoolean()).isFalse();
    }

    @Test
    void foldWithOnlyCopiesToTrainOnNamesTheCause() {
        String dataset = importTables(take -> toUntimedCsv(generateNoise(40, take.label())));

        assertProblem(422, () -> evaluate(dataset)).contains("copies of its test recordings");
    }

    private String importTables(Function<Take, String> createCsv) {
        return api.importAsNewDataset(createArchive(4, 4, 4, createCsv).write());
    }

    private JsonNode evaluate(String dataset) {
        return api.runJob("/v1/evaluations", "{'dataset': '%s'}", dataset);
    }

    private JsonNode predict(String model, String csv) {
        return api.predict(model, Map.of("imu", TestFiles.createFile("take.csv", csv.getBytes(UTF_8))));
    }
}
