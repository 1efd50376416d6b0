package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.DatabaseLock;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** A database crash can lose the asynchronous commit of staged files before the transaction that publishes them. */
class LostStagingTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final JdbcClient sql =
            JdbcClient.create(TestDatabase.getSharedHandle().dataSource());

    @Test
    void uploadIsRetryable() throws Exception {
        Map<String, Path> files = TestFiles.createViewFiles(new Gesture(71, "push", 71));
        Future<JsonNode> upload = loseStagedBlobs(() -> api.upload(dataset, "one", "a", "push", files));

        assertProblem(503, () -> {
            try {
                upload.get();
            } catch (ExecutionException exception) {
                throw exception.getCause();
            }
        });
        assertThat(api.upload(dataset, "one", "a", "push", files).get("added").asInt())
                .isEqualTo(1);
    }

    @Test
    void importJobIsRetried() throws Exception {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(List.of(new Gesture(72, "push", 72)));

        assertThat(loseStagedBlobs(() -> api.importInto(dataset, zip.write()))
                        .get()
                        .get("added")
                        .asInt())
                .isEqualTo(1);
    }

    /** Pauses {@code request} before it publishes, and deletes the features that it has staged. */
    private Future<JsonNode> loseStagedBlobs(Callable<JsonNode> request) throws SQLException {
        String[] existingHashes =
                sql.sql("select hash from blob").query(String.class).list().toArray(String[]::new);
        try (DatabaseLock lock = new DatabaseLock("lock table sequence in share mode")) {
            Future<JsonNode> response = lock.startUntilBlocked("sequence", request);
            assertThat(sql.sql("""
                            with staged as (select features_hash as hash from frame_features where features_hash <> all(?)),
                            owners as (delete from blob_owner where hash in (select hash from staged))
                            delete from blob where hash in (select hash from staged)""").param((Object) existingHashes).update()).isPositive();
            return response;
        }
    }
}
