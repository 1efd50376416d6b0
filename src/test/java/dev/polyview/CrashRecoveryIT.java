package dev.polyview;

import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.client.ApiClient;
import dev.polyview.client.ApiException;
import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Kills the service, its database or both at random moments. {@code -Dkills=30} is the long form. */
class CrashRecoveryIT {
    private static final int KILL_COUNT = Integer.getInteger("kills", 2);
    /** Below the attempt limit, at which a job fails permanently. */
    private static final int MAX_KILLS_PER_STEP = 2;

    private static final String RECIPE = "'recipe': {'epochs': 60, 'batchSize': 1}";

    private final Path directory = TestFiles.createDirectory();
    private final Path zip =
            ImportArchiveBuilder.of(SyntheticSensorData.of(4, 12)).write();
    private final AtomicInteger killsInStep = new AtomicInteger();
    private final List<String> interruptedSteps = new ArrayList<>();
    private ChildProcess service = ChildProcess.startServer(directory, Map.of());
    private volatile ApiTestClient api = service.waitForApi();
    private volatile String step = "";
    private volatile boolean killsPending = true;

    CrashRecoveryIT() throws IOException {}

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void acknowledgedWritesSurviveKillsExactlyOnceAndResultsMatchAnUninterruptedRun() throws Exception {
        List<String> expected = runWorkload(TestFiles.generateName(), SharedTestServer::getClient);
        CompletableFuture<List<String>> workload = CompletableFuture.supplyAsync(() -> {
            List<String> names = new ArrayList<>();
            while (killsPending) {
                names.add("round-" + names.size());
                runWorkload(names.getLast(), () -> api);
            }
            return names;
        });
        Random random = new Random(6);
        for (int kill = 0; kill < KILL_COUNT && !workload.isDone(); kill++) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> killsInStep.get() < MAX_KILLS_PER_STEP || workload.isDone());
            Thread.sleep(random.nextInt(4000));
            killsInStep.incrementAndGet();
            interruptedSteps.add(step);
            killRandomProcess(kill % 3 != 1, kill % 3 != 0);
        }
        killsPending = false;

        List<String> rounds = workload.get(3, TimeUnit.MINUTES);
        System.out.println("Kills in " + rounds.size() + " rounds: "
                + interruptedSteps.stream().collect(Collectors.groupingBy(hit -> hit, Collectors.counting())));
        rounds.forEach(name -> assertThat(readOutcome(name, api)).as(name).isEqualTo(expected));
        assertThat(toStrings(api.get("/v1/jobs?pageSize=1000").get("items"), "state"))
                .hasSize(3 * rounds.size())
                .containsOnly("succeeded");
    }

    private void killRandomProcess(boolean jvm, boolean postgres) throws IOException {
        Path pidFile = directory.resolve("postgres/data/postmaster.pid");
        if (jvm) {
            service.process.destroyForcibly().onExit().join();
        }
        if (postgres) {
            ProcessHandle server = ProcessHandle.of(
                            Long.parseLong(Files.readAllLines(pidFile).getFirst()))
                    .orElseThrow();
            Stream.concat(Stream.of(server), server.descendants()).toList().forEach(ProcessHandle::destroyForcibly);
        }
        if (jvm) {
            service = ChildProcess.startServer(directory, Map.of());
            api = service.waitForApi();
        }
        retryUntilAcknowledged(() -> api.get("/v1/datasets"));
    }

    /** Each request is retried until it is acknowledged, and never afterwards. */
    private List<String> runWorkload(String name, Supplier<ApiTestClient> current) {
        Function<String, ApiClient> idempotentClient = key -> current.get().withIdempotencyKey(name + key);
        BiConsumer<String, Function<ApiClient, JsonNode>> job = (kind, call) -> {
            beginStep(kind);
            JsonNode submittedJob = retryUntilAcknowledged(() -> call.apply(idempotentClient.apply(kind)));
            retryUntilAcknowledged(() -> current.get().waitForResult(submittedJob));
        };
        retryUntilAcknowledged(() -> idempotentClient.apply("dataset").post("/v1/datasets", Map.of("name", name)));
        job.accept("import", client -> client.postZip("/v1/datasets/" + name + "/imports", zip));
        for (int repetition = 1; repetition <= 30; repetition++) {
            beginStep("upload");
            Gesture newGesture = new Gesture(5, SyntheticSensorData.LABELS.get(repetition % 3), repetition);
            Multipart form = new Multipart(
                    Map.of("name", newGesture.name(), "actor", newGesture.actorName(), "label", newGesture.label()),
                    TestFiles.createViewFiles(newGesture));
            retryUntilAcknowledged(() ->
                    idempotentClient.apply(newGesture.name()).postForm("/v1/datasets/" + name + "/sequences", form));
        }
        job.accept(
                "model",
                client -> client.post(
                        "/v1/models", parseJson("{'name': '%s', 'dataset': '%<s', %s}".formatted(name, RECIPE))));
        job.accept(
                "evaluation",
                client -> client.post("/v1/evaluations", parseJson("{'dataset': '%s', %s}".formatted(name, RECIPE))));
        return retryUntilAcknowledged(() -> readOutcome(name, current.get()));
    }

    private void beginStep(String kind) {
        step = kind;
        killsInStep.set(0);
    }

    private static List<String> readOutcome(String name, ApiTestClient api) {
        return Stream.of(
                        api.get("/v1/datasets/" + name).get("revision"),
                        api.get("/v1/datasets/" + name + "/sequences?pageSize=1000"),
                        api.get("/v1/models/" + name).get("version"),
                        api.predict(name, TestFiles.createViewFiles(new Gesture(9, "push", 1)))
                                .get("probabilities"),
                        api.get("/v1/evaluations?dataset=" + name).get("items").size(),
                        api.get("/v1/evaluations/" + name + "@latest").get("predictions"))
                .map(Object::toString)
                .toList();
    }

    private static <T> T retryUntilAcknowledged(Callable<T> call) {
        return await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsMatching(exception -> exception instanceof UncheckedIOException
                        || (exception instanceof ApiException rejection && rejection.status() == 503))
                .until(call, _ -> true);
    }

    private static JsonNode parseJson(String text) {
        return JsonMapper.shared().readTree(text.replace('\'', '"'));
    }
}
