package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.demo.Action;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticDatasetWriter;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ServeIT {
    @Test
    void shutdownDrainsJobsAndDataDirectoryIsExclusiveExceptForBackup() throws Exception {
        Path directory = TestFiles.createDirectory();
        String backup = directory.resolve("backup.zip").toString();
        try (ChildProcess first = ChildProcess.startServer(directory, Map.of())) {
            ApiTestClient api = first.waitForApi();
            String dataset = api.importAsNewDataset(
                    ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2)).write());

            assertThat(ChildProcess.startServer(directory, Map.of()).assertExitCode(1))
                    .contains("Another Polyview is using")
                    .doesNotContain("Exception");
            assertThat(new ChildProcess(Map.of(), "backup", backup, "--data-dir", directory.toString())
                            .assertExitCode(0))
                    .hasLineCount(1);

            String job = "/v1/jobs/"
                    + api.post(
                                    "/v1/models",
                                    "{'name': 'coach', 'dataset': '%s', 'recipe': {'epochs': 1000, 'batchSize': 1}}",
                                    dataset)
                            .get("id")
                            .asString();
            await().until(() -> !api.get(job).get("state").asString().equals("queued"));
            first.process.destroy();

            assertThat(first.assertExitCode(143))
                    .containsPattern("model job .* has state succeeded")
                    .doesNotContain("Exception");
        }
        assertThat(directory.resolve("postgres/data/postmaster.pid"))
                .as("PostgreSQL stops with the service")
                .doesNotExist();
        assertThat(new ChildProcess(Map.of(), "restore", backup, "--data-dir", directory.toString()).assertExitCode(1))
                .contains("is not empty")
                .hasLineCount(1);
    }

    @Test
    void coldSingleThreadedResultsEqualWarmMultiThreadedResults() throws IOException {
        Path zip = TestFiles.createDirectory().resolve("recordings.zip");
        SyntheticDatasetWriter.writeArchive(
                SyntheticDatasetWriter.createSequences(2, List.of(Action.values())), Framing.TIGHT_CROP, zip, _ -> {});
        String multiThreadedDataset = SharedTestServer.getClient().importAsNewDataset(zip);
        try (ChildProcess cold = ChildProcess.startServer(
                TestFiles.createDirectory(), Map.of("JAVA_OPTS", "-Xmx2g -XX:ActiveProcessorCount=1"))) {
            String singleThreadedDataset = cold.waitForApi().importAsNewDataset(zip);
            for (String recipe : List.of(
                    "'default'", "'paper-kcca', 'landmarks': 100", "'cca', 'optimiser': 'lbfgs', 'epochs': 20")) {
                CompletableFuture<JsonNode> first = CompletableFuture.supplyAsync(
                        () -> getPredictions(cold.waitForApi(), singleThreadedDataset, recipe));
                getPredictions(SharedTestServer.getClient(), multiThreadedDataset, recipe);

                assertThat(getPredictions(SharedTestServer.getClient(), multiThreadedDataset, recipe))
                        .as(recipe)
                        .isNotEmpty()
                        .isEqualTo(first.join());
            }
        }
    }

    @Test
    void demoTrainsAndPrintsAWorkingCurlCommand() throws IOException {
        try (ChildProcess demo = new ChildProcess(Map.of(), "demo", "--actors=3", "--actions=wave,squat")) {
            String curl = demo.awaitOutput(Pattern.compile("curl .*/predictions"));
            Map<String, Path> clips = Pattern.compile("-F '(.+?)=@(.+?)'")
                    .matcher(curl)
                    .results()
                    .collect(Collectors.toMap(part -> part.group(1), part -> Path.of(part.group(2))));

            ApiTestClient api =
                    new ApiTestClient(demo.waitForApi().address, curl.replaceAll(".*Bearer (\\w+).*", "$1"));

            assertThat(api.predict("demo", clips).get("label").asString()).isEqualTo("wave");
            assertThat(api.get("/v1/evaluations").at("/items/0/accuracy").asDouble())
                    .isGreaterThan(0.9);
            assertThat(demo.readOutput()).contains("actor-1", "actor-3").doesNotContain("actor-4", "clap");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --actors=1                          | --actors must be at least 2, but is 1
            --actions=jumping-jack,jumping-jack | --actions must name at least 2 different actions, but is [jumping-jack]
            """)
    void demoRejectsTooFewActorsOrActions(String option, String expectedMessage) throws IOException {
        assertThat(new ChildProcess(Map.of(), "demo", option).assertExitCode(1)).contains(expectedMessage);
    }

    private static JsonNode getPredictions(ApiTestClient api, String dataset, String recipe) {
        return api.runJob("/v1/evaluations", "{'dataset': '%s', 'recipe': {'preset': %s}, 'seed': 5}", dataset, recipe)
                .get("predictions");
    }
}
