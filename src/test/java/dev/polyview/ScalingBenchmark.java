package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Times a large evaluation on one worker, on two, and on two of which one is killed. Each worker has one core. */
class ScalingBenchmark {

    private record Run(double seconds, JsonNode predictions) {}

    @Test
    void comparesTwoWorkersWithOne() throws IOException {
        Map<String, String> database = SystemPostgres.toEnvironment(TestDatabase.createEmptyDatabase());
        try (ChildProcess apiInstance = new ChildProcess(database, "serve", "--port", "0", "--role", "api");
                ChildProcess first = startWorker(0, database)) {
            ApiTestClient api = apiInstance.waitForApi();
            api.post("/v1/datasets", "{'name': 'ixmas'}");
            api.importInto("ixmas", ImportArchiveBuilder.ofDirectory(PublicDatasets.getDirectory("ixmas")));
            warmUp(api);
            Run withOneWorker = timeEvaluation(api, () -> {});
            try (ChildProcess second = startWorker(1, database)) {
                second.waitForApi();
                warmUp(api);
                Run withTwoWorkers = timeEvaluation(api, () -> {});
                Run withKilledWorker = timeEvaluation(
                        api,
                        () -> CompletableFuture.delayedExecutor((long) (withTwoWorkers.seconds / 2), TimeUnit.SECONDS)
                                .execute(first.process::destroyForcibly));

                System.out.printf(
                        Locale.ROOT,
                        "One worker %.1f s; two %.1f s, %.2f times as fast; with one killed halfway %.1f s%n",
                        withOneWorker.seconds,
                        withTwoWorkers.seconds,
                        withOneWorker.seconds / withTwoWorkers.seconds,
                        withKilledWorker.seconds);
                assertThat(List.of(withTwoWorkers.predictions, withKilledWorker.predictions))
                        .containsOnly(withOneWorker.predictions);
            }
        }
    }

    private static ChildProcess startWorker(int core, Map<String, String> database) throws IOException {
        return new ChildProcess(
                List.of(
                        "taskset",
                        "-c",
                        String.valueOf(core),
                        "bin/polyview",
                        "serve",
                        "--port",
                        "0",
                        "--role",
                        "worker"),
                ChildProcess.withDefaultEnvironment(database));
    }

    private static void warmUp(ApiTestClient api) {
        api.runJob("/v1/evaluations", "{'dataset': 'ixmas', 'recipe': {'preset': 'kcca'}, 'seed': 1}");
    }

    private static Run timeEvaluation(ApiTestClient api, Runnable concurrentAction) {
        long startNanos = System.nanoTime();
        concurrentAction.run();
        JsonNode predictions = api.runJob(
                        "/v1/evaluations", "{'dataset': 'ixmas', 'recipe': {'preset': 'kcca'}, 'restarts': 8}")
                .get("predictions");
        return new Run((System.nanoTime() - startNanos) / 1e9, predictions);
    }
}
