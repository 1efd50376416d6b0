package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.DatabaseLock;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import java.nio.file.Files;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class UploadPartRaceTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String datasetPath = "/v1/datasets/" + api.createDataset();

    @Test
    void submittingImportKeepsPartThatAnotherClientUploadsMeanwhile() throws Exception {
        String hash = uploadPart(Files.readAllBytes(
                ImportArchiveBuilder.of(SyntheticSensorData.of(1, 1)).write()));
        Future<JsonNode> submission;
        Future<DatabaseLock> pendingJobTableLock;
        // The table lock is granted when the submission commits, so it pauses any later query of the request on jobs.
        try (DatabaseLock lock = new DatabaseLock("select from blob where hash = ? for update", hash)) {
            submission = lock.startUntilBlocked(
                    "blob_owner", () -> api.post(datasetPath + "/imports/json", "{'parts': ['%s']}", hash));
            pendingJobTableLock = lock.startUntilBlocked("lock table", () -> new DatabaseLock("lock table job"));
        }
        String otherHash;
        try (DatabaseLock lock = pendingJobTableLock.get()) {
            lock.waitUntilBlockedOrDone("kind =", submission);
            otherHash = uploadPart(datasetPath.getBytes(UTF_8));
        }
        api.waitForResult(submission.get());

        assertThat(toStrings(api.get(datasetPath + "/parts"), "sha256")).containsExactly(otherHash);
    }

    private String uploadPart(byte[] content) {
        return api.client
                .postBytes(datasetPath + "/parts", content)
                .get("sha256")
                .asString();
    }
}
