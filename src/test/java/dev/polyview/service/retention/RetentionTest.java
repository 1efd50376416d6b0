package dev.polyview.service.retention;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.client.Multipart;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RetentionTest {
    private static final AtomicInteger NEXT_ACTOR_NUMBER = new AtomicInteger(100);

    private final ApiTestClient api = SharedTestServer.getClient();
    /** An actor whose files no other test has. */
    private final Gesture uniqueGesture = new Gesture(NEXT_ACTOR_NUMBER.incrementAndGet(), "push", 1);

    private final byte[] file = ImportArchiveBuilder.toCsv(uniqueGesture.generateFrames("wrist"));
    private final String dataset = api.importAsNewDataset(ImportArchiveBuilder.of(
                    Stream.concat(SyntheticSensorData.of(3, 1).stream(), Stream.of(uniqueGesture))
                            .toList())
            .write());

    @Test
    void erasureDeletesRecordingsAndListsTrainedResources() {
        api.runJob("/v1/projections", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.runJob(
                "/v1/models",
                "{'name': '%s', 'dataset': '%<s', 'excludeActors': ['%s']}",
                dataset,
                uniqueGesture.actorName());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.runJob(
                "/v1/models",
                "{'name': '%s', 'dataset': '%<s', 'projection': '%<s', 'select': {'actors': ['actor-1']}}",
                dataset);
        api.putZip(
                "/v1/models/" + dataset + "-copy/file",
                TestFiles.createFile("m.zip", api.client.download("/v1/models/" + dataset + "@2/file")));
        api.post(
                "/v1/datasets/" + dataset + "/edits",
                "{'sequences': ['%s'], 'actor': 'renamed'}",
                uniqueGesture.name());
        String features = TestDatabase.SQL
                .sql("select features_hash from frame_features where file_hash = ?")
                .param(BlobContent.of(file).hash())
                .query(String.class)
                .single();
        JsonNode dryRun = api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'Renamed', 'dryRun': true}", dataset);
        assertThat(TestDatabase.containsBlob(file)).isTrue();

        JsonNode erasure = api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'Renamed'}", dataset);

        assertThat(TestDatabase.containsBlob(file)).isFalse();
        assertThat(TestDatabase.SQL
                        .sql("select count(*) from blob where hash = ?")
                        .param(features)
                        .query(Integer.class)
                        .single())
                .isZero();
        assertThat(toStrings(api.get("/v1/datasets/" + dataset).get("actors")))
                .containsExactly("actor-1", "actor-2", "actor-3");
        assertThat(toStrings(erasure.get("projections"))).containsExactly(dataset);
        assertThat(toStrings(erasure.get("models")))
                .containsExactly(dataset + "@2", dataset + "@3", dataset + "-copy@1")
                .isEqualTo(toStrings(dryRun.get("models")));
        assertThat(erasure.get("filesHeldBy")).isEmpty();
        assertThat(dryRun.get("filesHeldBy")).isEmpty();

        api.client.delete("/v1/erasures/" + erasure.get("id").asString() + "/learned");

        assertThat(api.get("/v1/models/" + dataset).get("version").asInt()).isEqualTo(1);
        assertProblem(404, () -> api.get("/v1/projections/" + dataset));
        assertThat(api.get("/v1/erasures/" + erasure.get("id").asString()).get("models"))
                .isEmpty();
        assertThat(api.runJob("/v1/evaluations", "{'dataset': '%s'}", dataset).get("actors"))
                .hasSize(3);
    }

    @Test
    void erasureFailsReadingJobsAndListsSequencesThatShareFiles() {
        String other = api.importAsNewDataset(
                ImportArchiveBuilder.of(List.of(uniqueGesture)).write());
        JsonNode job = api.post(
                "/v1/evaluations",
                "{'dataset': '%s', 'restarts': 100, 'recipe': {'epochs': 1000, 'batchSize': 1}}",
                dataset);

        JsonNode erasure =
                api.post("/v1/erasures", "{'dataset': '%s', 'actor': '%s'}", dataset, uniqueGesture.actorName());

        assertProblem(409, () -> api.waitForResult(job)).contains("erased");
        assertThat(toStrings(erasure.get("filesHeldBy"))).containsExactly(other + ": " + uniqueGesture.name());
        assertProblem(422, () -> api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'misspelt'}", dataset));
    }

    @Test
    void removedSequenceIsPurgedButItsModelsAreStillFound() {
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        api.post("/v1/datasets/" + dataset + "/edits", "{'sequences': ['%s'], 'remove': true}", uniqueGesture.name());

        await().until(() -> !TestDatabase.containsBlob(file));
        assertThat(toStrings(
                        api.post("/v1/erasures", "{'dataset': '%s', 'actor': '%s'}", dataset, uniqueGesture.actorName())
                                .get("models")))
                .containsExactly(dataset + "@1");
    }

    @Test
    void erasureIgnoresModelsOfALaterActorWithTheSameName() {
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        String erasure = eraseUniqueActor();
        Gesture namesake = new Gesture(NEXT_ACTOR_NUMBER.incrementAndGet(), "push", 1);
        uploadRestoring(namesake, uniqueGesture.actorName());
        api.runJob("/v1/projections", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'projection': '%<s'}", dataset);

        assertThat(toStrings(api.get(erasure).get("models"))).containsExactly(dataset + "@1");
        assertThat(api.get(erasure).get("projections")).isEmpty();

        api.client.delete(erasure + "/learned");

        assertThat(toStrings(api.get("/v1/models/" + dataset + "/versions").get("items"), "version"))
                .containsExactly("3", "2");
        assertThat(toStrings(api.get("/v1/projections/" + dataset).get("actors")))
                .contains(uniqueGesture.actorName());
    }

    @Test
    void erasureListsModelsTrainedLaterOnTheSameRecordings() {
        String erasure = eraseUniqueActor();

        uploadRestoring(uniqueGesture, "another-name");
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        assertThat(toStrings(api.get(erasure).get("models"))).containsExactly(dataset + "@1");
    }

    @Test
    void erasureOfPurgedActorListsLaterImportsAndModelsOnAnEarlierProjection() {
        api.runJob("/v1/projections", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'select': {'labels': ['push', 'swipe']}}", dataset);
        Path exported = TestFiles.createFile("m.zip", api.client.download("/v1/models/" + dataset + "/file"));
        api.client.delete("/v1/models/" + dataset);
        api.post("/v1/datasets/" + dataset + "/edits", "{'sequences': ['%s'], 'remove': true}", uniqueGesture.name());
        await().until(() -> !TestDatabase.containsBlob(file));
        String erasure = eraseUniqueActor();

        api.putZip("/v1/models/" + dataset + "/file", exported);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'projection': '%<s'}", dataset);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        api.client.delete("/v1/projections/" + dataset);

        assertThat(toStrings(api.get(erasure).get("models"))).containsExactly(dataset + "@2", dataset + "@3");
    }

    @Test
    void cleanupDeletesExpiredStagedBlobsButNotRecentOnes() {
        byte[] expired = (dataset + " abandoned").getBytes(UTF_8);
        byte[] recent = (dataset + " under way").getBytes(UTF_8);
        stageBlob(recent, 0);
        stageBlob(expired, 25);
        stageBlob(file, 25);

        await().until(() -> !TestDatabase.containsBlob(expired));

        assertThat(TestDatabase.containsBlob(recent)).isTrue();
        assertThat(TestDatabase.containsBlob(file)).isTrue();
    }

    /** Returns the erasure's path. */
    private String eraseUniqueActor() {
        JsonNode erasure =
                api.post("/v1/erasures", "{'dataset': '%s', 'actor': '%s'}", dataset, uniqueGesture.actorName());
        return "/v1/erasures/" + erasure.get("id").asString();
    }

    private static void stageBlob(byte[] content, int hoursAgo) {
        String hash = BlobContent.of(content).hash();
        TestDatabase.SQL
                .sql("insert into blob values (?, 0) on conflict do nothing")
                .param(hash)
                .update();
        TestDatabase.SQL
                .sql("insert into blob_owner values (gen_random_uuid(), ?, now() - make_interval(hours => ?))")
                .params(hash, hoursAgo)
                .update();
    }

    private void uploadRestoring(Gesture gesture, String actor) {
        api.client.postForm(
                "/v1/datasets/" + dataset + "/sequences?restoreActors=" + uniqueGesture.actorName(),
                new Multipart(
                        Map.of("name", gesture.name(), "actor", actor, "label", gesture.label()),
                        TestFiles.createViewFiles(gesture)));
    }
}
