package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class ImportTest {
    private static final String CORRUPTED_FILE = "wrist/actor-2-push-1.csv";

    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1));

    @Test
    void addsNewSequencesAndSkipsStoredOnes() {
        assertThat(api.importInto(dataset, zip.write()).get("added").asInt()).isEqualTo(6);
        assertThat(api.importInto(dataset, zip.write()).get("skipped").asInt()).isEqualTo(6);
        assertThat(readDataset().get("revision").asInt()).isEqualTo(1);

        ImportArchiveBuilder more = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 1));
        Gesture first = new Gesture(1, "push", 1);
        more.add(first, "hip", ".npy", NpyFiles.encode(first.generateFrames("hip")));
        JsonNode report = api.importInto(dataset, more.write());

        assertThat(Stream.of("added", "changed", "skipped")
                        .map(count -> report.get(count).asInt()))
                .containsExactly(3, 1, 5);
        assertThat(readDataset().get("sequenceCount").asInt()).isEqualTo(9);
        assertThat(toStrings(readDataset().get("views"))).containsExactly("ankle", "hip", "wrist");
        assertThat(toStrings(readDataset().get("actors"))).containsExactly("actor-1", "actor-2", "actor-3");
        assertThat(toStrings(readDataset().get("labels"))).isEqualTo(SyntheticSensorData.LABELS);
    }

    static Stream<Arguments> invalidArchives() {
        byte[] npy = NpyFiles.encode(new double[20][4]);
        return Stream.of(
                createCase(zip -> zip.files.put(CORRUPTED_FILE, new byte[0]), CORRUPTED_FILE, "empty"),
                createCase(zip -> zip.files.put(CORRUPTED_FILE, npy), CORRUPTED_FILE, "NumPy"),
                createCase(
                        zip -> zip.files.put("ankle/actor-2-push-1.npy", Arrays.copyOf(npy, 300)),
                        "actor-2-push-1.npy",
                        "truncated"),
                createCase(
                        zip -> zip.files.put(CORRUPTED_FILE, "x,y\n1,2\n3,1\n".getBytes(UTF_8)),
                        CORRUPTED_FILE,
                        "4 columns (x, y, z, w)"),
                createCase(
                        zip -> zip.add(new Gesture(2, "push", 1), "front", ".mp4", npy),
                        "actor-2-push-1.mp4",
                        "not a video"),
                createCase(zip -> zip.files.remove(CORRUPTED_FILE), CORRUPTED_FILE, "missing"),
                createCase(zip -> zip.files.put("wrist/../../escape.csv", npy), "escape.csv", "outside the archive"),
                createCase(zip -> zip.files.put("/escape.csv", npy), "escape.csv", "outside the archive"),
                createCase(zip -> zip.manifest.add("a,b,c,wrist,../secret.csv"), "line 14", "outside the archive"),
                createCase(
                        zip -> zip.manifest.add("actor-1-push-1,actor-2,push,hip," + CORRUPTED_FILE),
                        "line 14",
                        "earlier line"),
                createCase(zip -> zip.manifest.set(0, "sequence,actor,kind,view,file"), "manifest.csv", "label"),
                createCase(zip -> zip.manifest.clear(), "the archive", "no manifest.csv"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("invalidArchives")
    void failedImportNamesItsCauseAndStoresNothing(
            Consumer<ImportArchiveBuilder> corruption, String location, String cause) {
        api.importInto(
                dataset,
                ImportArchiveBuilder.of(List.of(new Gesture(9, "push", 1))).write());
        JsonNode before = readDataset();
        byte[] validCsv = ImportArchiveBuilder.toCsv(new Gesture(1, dataset, 1).generateFrames("wrist"));
        zip.files.put("wrist/actor-1-push-1.csv", validCsv);
        corruption.accept(zip);

        assertProblem(422, () -> api.importInto(dataset, zip.write())).contains(location, cause);

        assertThat(readDataset()).isEqualTo(before);
        await().until(() -> !TestDatabase.containsBlob(validCsv));
    }

    @Test
    void reportsAllErrorsTogether() {
        zip.files.remove(CORRUPTED_FILE);
        zip.files.put("wrist/actor-1-swipe-1.csv", new byte[0]);

        assertProblem(422, () -> api.importInto(dataset, zip.write())).contains(CORRUPTED_FILE, "actor-1-swipe-1.csv");
    }

    @Test
    void rejectsEmptyTruncatedOrCorruptArchive() throws IOException {
        byte[] intact = Files.readAllBytes(zip.write());

        assertProblem(422, () -> api.importInto(dataset, TestFiles.createFile("a.zip", new byte[0])))
                .contains("empty");
        assertProblem(422, () -> api.importInto(dataset, TestFiles.createFile("a.zip", Arrays.copyOf(intact, 5000))))
                .contains("truncated");
        intact[500] ^= 1;
        assertProblem(422, () -> api.importInto(dataset, TestFiles.createFile("a.zip", intact)))
                .contains("corrupt");
    }

    @Test
    void partsMustExistAndEachOccurrenceCountsTowardsTheLimit() {
        String path = "/v1/datasets/" + dataset;
        String part = api.client
                .postBytes(path + "/parts", new byte[2 << 20])
                .get("sha256")
                .asString();

        assertThat(toStrings(api.get(path + "/parts"), "sha256")).containsExactly(part);
        assertProblem(422, () -> api.post(path + "/imports/json", "{'parts': ['%s', 'unsent']}", part))
                .contains("has not been uploaded");
        assertProblem(
                        413,
                        () -> api.client.post(path + "/imports/json", Map.of("parts", Collections.nCopies(8193, part))))
                .contains("16 GB");
    }

    @Test
    void changedFileIsAConflictUnlessReplacing() {
        api.importInto(dataset, zip.write());
        zip.files.put(CORRUPTED_FILE, ImportArchiveBuilder.toCsv(new Gesture(2, "push", 7).generateFrames("wrist")));

        assertProblem(409, () -> api.importInto(dataset, zip.write()))
                .contains("actor-2-push-1", "wrist", "replace=true");

        JsonNode job = api.client.postZip("/v1/datasets/" + dataset + "/imports?replace=true", zip.write());
        assertThat(api.waitForResult(job).get("changed").asInt()).isEqualTo(1);
    }

    @Test
    void warnsOfOverlappingRangesUnderTwoActors() {
        zip.manifest.clear();
        zip.manifest.addAll(List.of(
                "sequence,actor,label,view,rate,start,end,file",
                "a,actor-1,push,wrist,25,0,0.5," + CORRUPTED_FILE,
                "b,actor-2,push,wrist,25,0.5,1," + CORRUPTED_FILE,
                "c,actor-3,push,wrist,25,0.7,," + CORRUPTED_FILE));

        assertThat(toStrings(api.importInto(dataset, zip.write()).get("warnings")))
                .singleElement()
                .asString()
                .contains("'c'", "'b'", "leaks");
    }

    @Test
    void extraManifestColumnsBecomeFilterableTags() {
        zip.manifest.replaceAll(
                line -> line + (line.startsWith("sequence") ? ",Visit" : line.contains("circle") ? ",1" : ",2"));
        api.importInto(dataset, zip.write());

        JsonNode model = api.runJob(
                "/v1/models", "{'name': '%s', 'dataset': '%<s', 'select': {'tags': {'visit': ['2']}}}", dataset);

        assertThat(toStrings(model.get("labels"))).containsExactly("push", "swipe");
    }

    private JsonNode readDataset() {
        return api.get("/v1/datasets/" + dataset);
    }

    private static Arguments createCase(Consumer<ImportArchiveBuilder> corruption, String location, String cause) {
        return Arguments.of(corruption, location, cause);
    }
}
