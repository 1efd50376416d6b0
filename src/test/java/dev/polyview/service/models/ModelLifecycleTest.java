package dev.polyview.service.models;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.ZipFixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ModelLifecycleTest {
    private static final Map<String, Path> PUSH_GESTURE_FILES =
            TestFiles.createViewFiles(new SyntheticSensorData.Gesture(9, "push", 1));
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final String DATASET_AND_MODEL_NAME = API.importAsNewDataset(
            ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2)).write());

    @BeforeAll
    static void trainSharedModel() {
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", DATASET_AND_MODEL_NAME);
    }

    @Test
    void aliasPinsVersionAndPreventsVersionDeletion() {
        String modelName = TestFiles.generateName();
        String path = "/v1/models/" + modelName;
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%s'}", modelName, DATASET_AND_MODEL_NAME);
        API.client.put(path + "/aliases/live", Map.of("version", 1));
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%s'}", modelName, DATASET_AND_MODEL_NAME);

        assertThat(API.predict(modelName + "@live", PUSH_GESTURE_FILES)
                        .get("version")
                        .asInt())
                .isEqualTo(1);
        assertProblem(409, () -> API.client.delete(path + "@1")).contains("live");
        assertProblem(404, () -> API.client.put(path + "/aliases/live", Map.of("version", 3)));
        assertProblem(422, () -> API.client.put(path + "/aliases/7", Map.of("version", 1)));
        API.client.put(path + "/aliases/live", Map.of("version", 2));
        API.client.delete(path + "@1");
        assertThat(API.get(path + "/aliases").toString()).isEqualTo("[{\"alias\":\"live\",\"version\":2}]");
        API.client.delete(path + "/aliases/live");
        assertProblem(404, () -> API.get(path + "@live"));
    }

    @Test
    void importedModelPredictsIdenticallyAndRetainsProvenance() {
        JsonNode original = API.get("/v1/models/" + DATASET_AND_MODEL_NAME);
        String modelName = TestFiles.generateName();

        JsonNode copy =
                API.putZip("/v1/models/" + modelName + "/file", TestFiles.createFile("model.zip", exportModel()));

        assertThat(((ObjectNode) API.predict(modelName, PUSH_GESTURE_FILES)).without("model"))
                .isEqualTo(((ObjectNode) API.predict(DATASET_AND_MODEL_NAME, PUSH_GESTURE_FILES)).without("model"));
        List<String> importSpecificFields = List.of("name", "createdAt", "importedBy");
        assertThat(copy.get("importedBy").asString())
                .isEqualTo(copy.at("/provenance/trainedBy").asString())
                .isEqualTo("first-key");
        assertThat(((ObjectNode) copy).without(importSpecificFields))
                .isEqualTo(((ObjectNode) original).without(importSpecificFields));
    }

    @Test
    void rejectsCorruptOrNonModelFile() throws IOException {
        byte[] validBytes = exportModel();
        byte[] bitFlippedBytes = validBytes.clone();
        bitFlippedBytes[validBytes.length / 2] ^= 1;

        assertImportRejected(bitFlippedBytes).contains("corrupt");
        assertImportRejected(Arrays.copyOf(validBytes, validBytes.length / 2)).containsAnyOf("corrupt", "truncated");
        assertImportRejected(Files.readAllBytes(
                        ImportArchiveBuilder.of(SyntheticSensorData.of(1, 1)).write()))
                .contains("not a Polyview model");
        assertImportRejected(editModelJson("\"format\":3", "\"format\":4")).contains("format 4", "up to 3");
        assertImportRejected(editModelJson("\"rows\":1,", "\"rows\":2000000000,"))
                .contains("corrupt");
        assertImportRejected(editModelJson("\"circle\",", "")).contains("corrupt");
        assertImportRejected(editModelJson("\"count\":4", "\"count\":5")).contains("corrupt");
    }

    private static byte[] exportModel() {
        return API.client.download("/v1/models/" + DATASET_AND_MODEL_NAME + "/file");
    }

    private static byte[] editModelJson(String from, String to) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(exportModel()))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(entry.getName(), zip.readAllBytes());
            }
        }
        entries.compute(
                "model.json",
                (_, json) -> new String(json, UTF_8).replace(from, to).getBytes(UTF_8));
        return ZipFixtures.of(entries);
    }

    private static AbstractStringAssert<?> assertImportRejected(byte[] file) {
        return assertProblem(
                422, () -> API.putZip("/v1/models/rejected/file", TestFiles.createFile("model.zip", file)));
    }
}
