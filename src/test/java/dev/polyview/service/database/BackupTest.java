package dev.polyview.service.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.polyview.service.PolyviewServer;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.DatabaseLock;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BackupTest {
    /** The files of each released format, with the responses that they gave. They must never change. */
    private static final Path FIXTURES = Path.of("src/test/resources/stored");

    @Test
    void backupUnderLoadRestoresTheSameResponsesAndResumesJobs() throws Exception {
        ApiTestClient api = SharedTestServer.getClient();
        String name = api.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2)).write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        api.runJob("/v1/evaluations", "{'dataset': '%s'}", name);
        ApiTestClient reader = api.withKey("'scopes': ['read']");
        String growingDataset = api.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        Path backup = TestFiles.createDirectory().resolve("backup.zip");
        AtomicBoolean backupRunning = new AtomicBoolean(true);
        AtomicInteger uploads = new AtomicInteger();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            while (backupRunning.get()) {
                Gesture next = new Gesture(3, "push", uploads.get());
                api.upload(
                        growingDataset, next.name(), next.actorName(), next.label(), TestFiles.createViewFiles(next));
                uploads.incrementAndGet();
            }
        });
        await().until(() -> uploads.get() > 2);
        JsonNode runningJob =
                api.post("/v1/models", "{'name': '%s', 'dataset': '%<s', 'recipe': {'epochs': 1000}}", growingDataset);
        Backup.write(TestDatabase.getSharedHandle(), backup);
        backupRunning.set(false);
        load.get();

        try (PolyviewServer service = startFromBackup(backup)) {
            ApiTestClient restoredApi = ApiTestClient.of(service);
            for (String path : List.of("datasets/%s", "datasets/%s/sequences", "models/%s", "evaluations/%s@latest")) {
                assertThat(new ApiTestClient(restoredApi.address, reader.key).get("/v1/" + path.formatted(name)))
                        .isEqualTo(api.get("/v1/" + path.formatted(name)));
            }
            assertThat(restoredApi.predict(name, createPushFiles())).isEqualTo(api.predict(name, createPushFiles()));
            JsonNode restoredDataset = restoredApi.get("/v1/datasets/" + growingDataset);
            assertThat(restoredDataset.get("sequenceCount").asInt() - 6)
                    .isEqualTo(restoredDataset.get("revision").asInt() - 1)
                    .isGreaterThan(2);
            assertThat(restoredApi
                            .runJob("/v1/evaluations", "{'dataset': '%s'}", growingDataset)
                            .get("predictions"))
                    .hasSize(restoredDataset.get("sequenceCount").asInt());
            assertThat(restoredApi.waitForResult(runningJob).get("sha256")).isNotNull();
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
    }

    @Test
    void keepsFileThatIsCreatedDuringBackup() throws Exception {
        DatabaseHandle database = TestDatabase.createEmptyDatabase();
        Backup.restore(FIXTURES.resolve("1/backup.zip"), database);
        Path file = TestFiles.createDirectory().resolve("backup.zip");
        Future<?> backup;
        try (DatabaseLock lock = new DatabaseLock(database.dataSource(), "lock table timeline")) {
            backup = lock.startUntilBlocked("copy timeline", () -> {
                Backup.write(database, file);
                return file;
            });
            Files.writeString(file, "other");
        }

        assertThatThrownBy(backup::get).hasMessageContaining("already exists");
        assertThat(file).hasContent("other");
        assertThat(file.getParent()).isDirectoryNotContaining("glob:**.part");
    }

    @Test
    void corruptBackupRestoresNothing() throws Exception {
        byte[] intact = Files.readAllBytes(FIXTURES.resolve("1/backup.zip"));
        byte[] bitFlipped = intact.clone();
        bitFlipped[intact.length / 2] ^= 1;
        DatabaseHandle database = TestDatabase.createEmptyDatabase();

        for (byte[] corrupt : List.of(bitFlipped, Arrays.copyOf(intact, intact.length / 2))) {
            assertThatThrownBy(() -> Backup.restore(TestFiles.createFile("backup.zip", corrupt), database))
                    .hasMessageContaining("Nothing was restored");
        }
        assertThat(JdbcClient.create(database.dataSource())
                        .sql("select count(*) from dataset")
                        .query(Integer.class)
                        .single())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void releasedFormatsGiveTheRecordedResponses(String version) throws Exception {
        Path directory = FIXTURES.resolve(version);
        JsonNode expectedResponses = JsonMapper.shared().readTree(directory.resolve("answers.json"));
        try (PolyviewServer service = startFromBackup(directory.resolve("backup.zip"))) {
            ApiTestClient api = ApiTestClient.of(service);
            api.putZip("/v1/models/imported/file", directory.resolve("model.zip"));

            expectedResponses
                    .get("reads")
                    .properties()
                    .forEach(read -> assertMatches(api.get(read.getKey()), read.getValue()));
            expectedResponses
                    .get("predictions")
                    .properties()
                    .forEach(model -> assertMatches(
                            api.predict(
                                    model.getKey(),
                                    Map.of(
                                            "front",
                                            directory.resolve("front.mp4"),
                                            "wrist",
                                            directory.resolve("wrist.csv"))),
                            model.getValue()));
            assertThat(api.runJob("/v1/evaluations", "{'dataset': 'stored'}").get("predictions"))
                    .hasSize(api.get("/v1/datasets/stored").get("sequenceCount").asInt());
        }
    }

    /** Responses may gain fields, and other processors round differently. */
    private static void assertMatches(JsonNode actual, JsonNode expected) {
        if (expected.isObject()) {
            expected.properties().forEach(field -> assertMatches(actual.required(field.getKey()), field.getValue()));
        } else if (expected.isArray()) {
            assertThat(actual).hasSameSizeAs(expected);
            IntStream.range(0, expected.size()).forEach(index -> assertMatches(actual.get(index), expected.get(index)));
        } else if (expected.isNumber()) {
            assertThat(actual.asDouble()).isCloseTo(expected.asDouble(), within(0.005));
        } else {
            assertThat(actual).isEqualTo(expected);
        }
    }

    private static PolyviewServer startFromBackup(Path backup) throws IOException {
        DatabaseHandle database = TestDatabase.createEmptyDatabase();
        Backup.restore(backup, database);
        return SharedTestServer.startOn(database, Map.of());
    }

    private static Map<String, Path> createPushFiles() {
        return TestFiles.createViewFiles(new Gesture(9, "push", 1));
    }
}
