package dev.polyview;

import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.TestStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Dockerfile's layout and start command with the chart's environment, outside a container and as an ordinary user. */
class ClusterIT {
    private static final String LONG_EVALUATION =
            "{'dataset': '%s', 'restarts': 4, 'recipe': {'preset': 'cca', 'epochs': 40, 'batchSize': 1}}";

    private final List<String> dockerfile = Files.readAllLines(Path.of("Dockerfile"));
    private final Path root = ChildProcess.createWritableDirectory();

    ClusterIT() throws IOException {}

    @Test
    void workersShareAnEvaluationAndSurviveTheLossOfOne() throws Exception {
        Path zip = ImportArchiveBuilder.of(SyntheticSensorData.of(8, 2)).write();
        copyLayers();
        try (SystemPostgres postgres = new SystemPostgres()) {
            DatabaseHandle database = postgres.createDatabase("polyview");
            JdbcClient sql = JdbcClient.create(database.dataSource());
            RenderedHelmChart chart = RenderedHelmChart.render(
                    "apiKey=%s,database.url=%s,database.password=%s,env.JAVA_OPTS=-XX:ActiveProcessorCount=1"
                            .formatted(ChildProcess.KEY, database.url(), database.password()));
            try (ChildProcess apiInstance = startInstance(chart, "api");
                    ChildProcess firstWorker = startInstance(chart, "worker");
                    ChildProcess secondWorker = startInstance(chart, "worker")) {
                ApiTestClient api = apiInstance.waitForApi();
                assertThat(api.send("/actuator/prometheus", "").body()).containsPattern("system_cpu_count\\S* 1\\.0");
                for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                    for (ChildProcess instance : List.of(apiInstance, firstWorker, secondWorker)) {
                        assertThat(new ApiTestClient(instance.waitForApi().address, "")
                                        .send(
                                                chart.findContainer("api")
                                                        .at("/" + probe + "/httpGet/path")
                                                        .asString(),
                                                "")
                                        .statusCode())
                                .isEqualTo(200);
                    }
                }
                assertThat(api.sendRequest(
                                        "OPTIONS",
                                        "/v1/datasets",
                                        "",
                                        "Origin",
                                        SharedTestServer.ALLOWED_ORIGIN,
                                        "Access-Control-Request-Method",
                                        "GET")
                                .headers()
                                .map())
                        .doesNotContainKey("access-control-allow-origin");

                TestStream.assertHandshakeProblem(404, new ApiTestClient(firstWorker.waitForApi().address, ""), "coach")
                        .contains("role worker");

                JsonNode job = api.post("/v1/evaluations", LONG_EVALUATION, api.importAsNewDataset(zip));
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(20))
                        .until(() ->
                                (firstWorker.readOutput() + secondWorker.readOutput()).contains("Computing folds of")
                                        && sql.sql("select count(*) from fold where result is not null")
                                                        .query(Integer.class)
                                                        .single()
                                                > 0);
                (firstWorker.readOutput().contains("Computing folds of") ? secondWorker : firstWorker)
                        .process.destroyForcibly();
                assertThat(api.get("/v1/jobs/" + job.get("id").asString())
                                .get("state")
                                .asString())
                        .isEqualTo("running");

                assertThat(api.waitForResult(job).get("predictions"))
                        .isEqualTo(SharedTestServer.getClient()
                                .runJob(
                                        "/v1/evaluations",
                                        LONG_EVALUATION,
                                        SharedTestServer.getClient().importAsNewDataset(zip))
                                .get("predictions"));
                assertThat(api.get("/v1/evaluations").get("items")).hasSize(1);
                assertThat(apiInstance.readOutput())
                        .containsPattern("\\{.*POST /v1/evaluations returned 202.*\"requestId\"")
                        .doesNotContain("job " + job.get("id").asString() + " is");
                assertThat(apiInstance.readOutput() + firstWorker.readOutput() + secondWorker.readOutput())
                        .doesNotContain(ChildProcess.KEY, database.password(), "\"ERROR\"");
            }
            assertBackupRoundTripsThroughEmbeddedPostgres(database, postgres);
        }
    }

    private static void assertBackupRoundTripsThroughEmbeddedPostgres(DatabaseHandle database, SystemPostgres postgres)
            throws IOException {
        String directory = TestFiles.createDirectory().toString();
        DatabaseHandle copy = postgres.createDatabase("back");

        new ChildProcess(SystemPostgres.toEnvironment(database), "backup", directory + "/external.zip")
                .assertExitCode(0);
        new ChildProcess(Map.of(), "restore", directory + "/external.zip", "--data-dir", directory).assertExitCode(0);
        new ChildProcess(Map.of(), "backup", directory + "/embedded.zip", "--data-dir", directory).assertExitCode(0);
        new ChildProcess(SystemPostgres.toEnvironment(copy), "restore", directory + "/embedded.zip").assertExitCode(0);

        for (String table : List.of("blob_chunk", "clip", "evaluation", "job")) {
            String digest = "select md5(string_agg(t::text, '' order by t::text)) from " + table + " t";
            assertThat(JdbcClient.create(copy.dataSource())
                            .sql(digest)
                            .query(String.class)
                            .single())
                    .isEqualTo(JdbcClient.create(database.dataSource())
                            .sql(digest)
                            .query(String.class)
                            .single());
        }
    }

    private void copyLayers() throws IOException {
        for (String layer : findInstructions("COPY --from=build /src/")) {
            Path target = Path.of(root + layer.split(" ", -1)[1]);
            Files.createDirectories(target.getParent());
            new ChildProcess(List.of("cp", "-R", layer.split(" ", -1)[0], target.toString()), Map.of())
                    .assertExitCode(0);
        }
    }

    private ChildProcess startInstance(RenderedHelmChart chart, String role) throws IOException {
        Map<String, String> environment = new HashMap<>(chart.resolveEnvironment(role));
        Stream.of(findInstructions("ENV ").getFirst().split(" ", -1))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> environment.putIfAbsent(pair[0], pair[1]));
        // These would be private to each container.
        environment.putAll(Map.of(
                "SERVER_PORT",
                "0",
                "JAVA_TOOL_OPTIONS",
                "-XX:MaxRAM=2g -Duser.home=" + ChildProcess.createWritableDirectory()));
        String[] command = Stream.of("ENTRYPOINT ", "CMD ")
                .flatMap(name -> toStrings(
                        JsonMapper.shared().readTree(findInstructions(name).getFirst()))
                        .stream())
                .map(word -> word.startsWith("/") ? root + word : word)
                .toArray(String[]::new);
        return new ChildProcess(ChildProcess.asUnprivilegedUser(command), environment);
    }

    private List<String> findInstructions(String prefix) {
        return dockerfile.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }
}
