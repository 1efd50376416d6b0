package dev.polyview.service.models;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.DatabaseLock;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Deletes a model or projection while another request uses it. */
class ModelDeletionRaceTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET = API.importAsNewDataset(
            ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());

    private final String name = TestFiles.generateName();
    private final String modelPath = "/v1/models/" + name;

    @Test
    void aliasCannotMoveToVersionThatIsBeingDeleted() throws Exception {
        createTwoVersionsWithAliasOnSecond();
        Future<Integer> deletionStatus;
        Future<Integer> moveStatus;
        try (DatabaseLock lock = new DatabaseLock("select from model where name = ? for key share", name)) {
            deletionStatus = lock.startUntilBlocked("model", () -> sendDelete(modelPath + "@1"));
            moveStatus = lock.startUntilBlocked("model", this::moveAliasToFirstVersion);
        }

        assertThat(deletionStatus.get()).isEqualTo(204);
        assertThat(moveStatus.get()).isEqualTo(404);
        assertThat(API.get(modelPath + "@live").get("version").asInt()).isEqualTo(2);
    }

    @Test
    void versionCannotBeDeletedWhileAliasMovesToIt() throws Exception {
        createTwoVersionsWithAliasOnSecond();
        Future<Integer> deletionStatus;
        Future<Integer> moveStatus;
        try (DatabaseLock lock = new DatabaseLock("select from model_alias where name = ? for update", name)) {
            moveStatus = lock.startUntilBlocked("model", this::moveAliasToFirstVersion);
            deletionStatus = lock.startUntilBlocked("model", () -> sendDelete(modelPath + "@1"));
        }

        assertThat(moveStatus.get()).isEqualTo(200);
        assertThat(deletionStatus.get()).isEqualTo(409);
        assertThat(API.get(modelPath + "@live").get("version").asInt()).isEqualTo(1);
    }

    @Test
    void timelineOfModelThatIsBeingDeletedFailsWithNotFound() throws Exception {
        createResource("model");
        JsonNode job;
        try (DatabaseLock lock = lockFile("model")) {
            var _ = lock.startUntilBlocked("blob", () -> sendDelete(modelPath));
            job = API.client.postForm(
                    modelPath + "/timelines",
                    new Multipart(Map.of(), TestFiles.createViewFiles(new SyntheticSensorData.Gesture(9, "push", 1))));
            lock.waitForBlockedStatement("model");
        }

        assertProblem(404, () -> API.waitForResult(job)).contains(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        model      | /v1/evaluations | {"dataset": "%s", "model": "%s"}
        projection | /v1/models      | {"dataset": "%s", "projection": "%s", "name": "%<s"}
        """)
    void jobOnResourceThatIsBeingDeletedIsRejected(String resourceType, String jobPath, String body) throws Exception {
        createResource(resourceType);
        Future<Integer> deletionStatus;
        Future<Integer> submissionStatus;
        try (DatabaseLock lock = lockFile(resourceType)) {
            deletionStatus =
                    lock.startUntilBlocked("blob", () -> sendDelete("/v1/%ss/%s".formatted(resourceType, name)));
            submissionStatus = lock.startUntilBlocked(
                    "blob",
                    () -> API.send(jobPath, body.formatted(DATASET, name)).statusCode());
        }

        assertThat(deletionStatus.get()).isEqualTo(204);
        assertThat(submissionStatus.get()).isEqualTo(409);
    }

    /** Pauses a deletion after it has deleted the resource's row, and before it commits. */
    private DatabaseLock lockFile(String table) throws SQLException {
        return new DatabaseLock(
                "select from blob where hash in (select file_hash from " + table + " where name = ?) for update", name);
    }

    /** The seed makes the file unique, so that no other resource owns it. */
    private void createResource(String resourceType) {
        API.runJob(
                "/v1/" + resourceType + "s",
                "{'name': '%s', 'dataset': '%s', 'seed': %d}",
                name,
                DATASET,
                name.hashCode());
    }

    private void createTwoVersionsWithAliasOnSecond() {
        createResource("model");
        createResource("model");
        API.client.put(modelPath + "/aliases/live", Map.of("version", 2));
    }

    private int moveAliasToFirstVersion() throws Exception {
        return API.sendRequest("PUT", modelPath + "/aliases/live", "{\"version\": 1}")
                .statusCode();
    }

    private static int sendDelete(String path) throws Exception {
        return API.sendRequest("DELETE", path, "").statusCode();
    }
}
