package dev.polyview.service.jobs;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.importAsNewDataset(
            ImportArchiveBuilder.of(SyntheticSensorData.of(3, 4)).write());
    private final List<String> longRunningJobs = new ArrayList<>();

    @AfterEach
    void cancelLongRunningJobs() {
        longRunningJobs.forEach(this::cancelJob);
    }

    @Test
    void runningJobReportsProgressAndStoresNoResultWhenCancelled() {
        String job = submitLongRunningJob();
        await().until(() -> api.get(job).get("progress").asDouble() > 0);
        assertThat(getState(job + "?wait=0.1")).isEqualTo("running");

        assertThat(cancelJob(job).get("state").asString()).isEqualTo("cancelled");

        await().until(() -> TestDatabase.SQL
                        .sql("select count(*) from scheduled_tasks")
                        .query(Integer.class)
                        .single()
                == 0);
        assertThat(getState(job)).isEqualTo("cancelled");
        assertThat(api.get("/v1/evaluations?dataset=" + dataset).get("items")).isEmpty();
    }

    @Test
    void predictionsRunWhileAllJobThreadsAreBusyAndQueuedJobUsesItsSubmittedRevision() {
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        occupyAllJobThreads();
        JsonNode queued = api.post("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        Gesture newGesture = new Gesture(4, "salute", 1);

        assertThat(api.predict(dataset, TestFiles.createViewFiles(new Gesture(4, "push", 1)))
                        .get("label")
                        .asString())
                .isEqualTo("push");
        api.upload(
                dataset,
                newGesture.name(),
                newGesture.actorName(),
                newGesture.label(),
                TestFiles.createViewFiles(newGesture));
        assertThat(getState(getJobPath(queued))).isEqualTo("queued");
        cancelLongRunningJobs();

        assertThat(getState(getJobPath(queued) + "?wait=60")).isEqualTo("succeeded");
        assertThat(toStrings(api.waitForResult(queued).get("labels"))).isEqualTo(SyntheticSensorData.LABELS);
        assertThat(cancelJob(getJobPath(queued)).get("state").asString()).isEqualTo("succeeded");
    }

    @Test
    void queuedJobIgnoresLaterRemovalOfViewsAndChangesOfColumns() {
        occupyAllJobThreads();
        JsonNode queued = api.post("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        api.post(
                "/v1/datasets/" + dataset + "/edits",
                "{'select': {'labels': ['circle', 'push', 'swipe']}, 'remove': true}");
        Path twoColumnFile = TestFiles.createFile("wrist.csv", "a,b\n1,2\n3,1\n".getBytes(UTF_8));
        api.upload(dataset, "two-columns", "actor-1", "push", Map.of("wrist", twoColumnFile));
        cancelLongRunningJobs();

        assertThat(toStrings(api.waitForResult(queued).get("views"))).containsExactly("ankle", "wrist");
        assertThat(api.predict(dataset, TestFiles.createViewFiles(new Gesture(4, "swipe", 1)))
                        .get("label")
                        .asString())
                .isEqualTo("swipe");
    }

    @Test
    void returns429WithRetryAfterWhenQueueIsFull() throws Exception {
        occupyAllJobThreads();
        IntStream.range(0, SharedTestServer.MAX_QUEUED_JOBS).forEach(_ -> submitLongRunningJob());

        HttpResponse<String> response = api.send("/v1/evaluations", "{\"dataset\": \"%s\"}".formatted(dataset));

        assertThat(response.statusCode()).isEqualTo(429);
        assertThat(response.headers().firstValue("Retry-After")).isPresent();
    }

    @Test
    void failsJobAfterMaximumAttemptCount() {
        occupyAllJobThreads();
        JsonNode job = api.post("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        TestDatabase.SQL
                .sql("update job set state = 'RUNNING', attempt = 5 where id = ?::uuid")
                .param(job.get("id").asString())
                .update();

        cancelLongRunningJobs();

        assertProblem(500, () -> api.waitForResult(job)).contains("interrupted 5 times");
    }

    @Test
    void failsJobWhoseMemoryEstimateExceedsTheLimit() {
        TestDatabase.SQL
                .sql(
                        "update clip set frames = 20000000 from sequence s, dataset d where s.id = sequence_id and d.id = dataset_id and d.name = ?")
                .param(dataset)
                .update();

        assertProblem(422, () -> api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset))
                .containsPattern("memory estimate of [0-9,]+ MB");
    }

    @Test
    void fullDiskFailsRequestsAndJobsWith503AndLeavesNoPartialState() {
        Gesture newGesture = new Gesture(40, "push", 1);
        TestDatabase.SQL
                .sql(
                        "create function simulate_full_disk() returns trigger language plpgsql as 'begin raise disk_full; end'")
                .update();
        TestDatabase.SQL
                .sql(
                        "create trigger simulate_full_disk before insert on blob_chunk execute function simulate_full_disk()")
                .update();
        try {
            assertProblem(
                            503,
                            () -> api.upload(
                                    dataset,
                                    newGesture.name(),
                                    "new-actor",
                                    "push",
                                    TestFiles.createViewFiles(newGesture)))
                    .contains("disk is full");
            assertProblem(503, () -> api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset))
                    .contains("disk is full");
        } finally {
            TestDatabase.SQL.sql("drop function simulate_full_disk cascade").update();
        }

        assertThat(api.upload(dataset, newGesture.name(), "new-actor", "push", TestFiles.createViewFiles(newGesture))
                        .get("added")
                        .asInt())
                .isEqualTo(1);
        assertThat(api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset)
                        .get("version")
                        .asInt())
                .isEqualTo(1);
    }

    private void occupyAllJobThreads() {
        List<String> running = List.of(submitLongRunningJob(), submitLongRunningJob());
        await().until(() -> running.stream().allMatch(job -> getState(job).equals("running")));
    }

    private String submitLongRunningJob() {
        longRunningJobs.add(getJobPath(api.post(
                "/v1/evaluations",
                "{'dataset': '%s', 'restarts': 100, 'recipe': {'epochs': 1000, 'batchSize': 1}}",
                dataset)));
        return longRunningJobs.getLast();
    }

    private JsonNode cancelJob(String job) {
        return api.post(job + "/cancel", "{}");
    }

    private String getState(String job) {
        return api.get(job).get("state").asString();
    }

    private static String getJobPath(JsonNode job) {
        return "/v1/jobs/" + job.get("id").asString();
    }
}
