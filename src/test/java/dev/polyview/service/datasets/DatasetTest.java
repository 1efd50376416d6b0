package dev.polyview.service.datasets;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DatasetTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final String path = "/v1/datasets/" + dataset;

    @Test
    void labelsStayDistinctStringsFromUploadToPrediction() {
        List<String> labels = List.of("01", "1", "10", "NA", "true", "über kopf", "'; drop table clip; --");
        for (Gesture gesture : SyntheticSensorData.of(2, 1, labels)) {
            upload(gesture, gesture.actorName());
        }
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);

        assertThat(toStrings(api.get(path).get("labels"))).containsExactlyInAnyOrderElementsOf(labels);
        JsonNode response = api.predict(dataset, TestFiles.createViewFiles(new Gesture(3, "über kopf", 1)));
        assertThat(response.get("label").asString()).isEqualTo("über kopf");
        assertThat(response.get("probabilities").propertyNames()).containsExactlyInAnyOrderElementsOf(labels);
    }

    @Test
    void mergesActorSpellings() {
        upload(new Gesture(1, "push", 1), "Actor One");
        upload(new Gesture(1, "push", 2), "Actor One ");

        JsonNode report = upload(new Gesture(1, "push", 3), "actor\u00a0one");

        assertThat(toStrings(api.get(path).get("actors"))).containsExactly("Actor One");
        assertThat(toStrings(report.get("warnings"))).singleElement().asString().contains("merged with 'Actor One'");
    }

    @Test
    void warnsOfDuplicateClipUnderTwoActors() {
        api.importInto(
                dataset, ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());

        JsonNode upload = api.upload(
                dataset,
                "copy",
                "actor-2",
                "push",
                Map.of(
                        "wrist",
                        TestFiles.createViewFiles(new Gesture(1, "push", 1)).get("wrist")));

        for (JsonNode response : List.of(upload, api.runJob("/v1/evaluations", "{'dataset': '%s'}", dataset))) {
            assertThat(toStrings(response.get("warnings")))
                    .anySatisfy(warning -> assertThat(warning).contains("'copy'", "'actor-1-push-1'", "leaks"));
        }
    }

    @Test
    void detectsTimestampColumnAndCountsMissingCells() {
        Path file = TestFiles.createFile(
                "wrist.csv", "timestamp;x;y\n0,0;1,5;2\n0,1;;3\n0,2;2,5;NaN\n0,3;1;1\n".getBytes(UTF_8));

        JsonNode report = api.upload(dataset, "first", "actor-1", "push", Map.of("wrist", file));

        assertThat(report.get("missingCells").asInt()).isEqualTo(2);
        assertThat(toStrings(api.get(path).at("/viewColumns/wrist/names"))).containsExactly("x", "y");
    }

    @Test
    void acceptsJsonSequenceWithTimeRange() {
        api.post(path + "/sequences/json", """
                {'name': 'first', 'actor': 'actor-1', 'label': 'push', 'tags': {'site': 'north'}, 'views': [
                  {'name': 'wrist', 'frames': [[5, 2], [3, null], [4, 1], [0, 7]], 'span': {'rate': 10, 'start': 0.1}},
                  {'name': 'ankle', 'fileName': 'a.csv', 'contentBase64': 'eCx5CjAuMSwwLjUKMC4yLDAuNAo='}]}""");

        JsonNode sequence = api.get(path + "/sequences").at("/items/0");
        assertThat(sequence.at("/tags/site").asString()).isEqualTo("north");
        assertThat(sequence.at("/views/wrist/frames").asInt()).isEqualTo(3);
        assertThat(sequence.at("/views/ankle/frames").asInt()).isEqualTo(2);
    }

    @Test
    void namesMissingFieldOrFile() {
        Map<String, Path> files = TestFiles.createViewFiles(new Gesture(1, "push", 1));

        assertProblem(422, () -> api.upload(dataset, "first", " ", "push", files))
                .contains("actor is required");
        assertProblem(422, () -> api.upload(dataset, "first", "actor-1", "push", Map.of()))
                .contains("needs a file");
        assertProblem(
                        422,
                        () -> api.upload(
                                dataset,
                                "first",
                                "actor-1",
                                "push",
                                Map.of("front", TestFiles.createFile("a.mp4", new byte[0]))))
                .contains("front", "a.mp4", "empty");
        assertThat(api.get(path).get("revision").asInt()).isZero();
    }

    @Test
    void pagesListEverySequenceOnce() {
        api.importInto(
                dataset, ImportArchiveBuilder.of(SyntheticSensorData.of(3, 1)).write());
        List<String> names = new ArrayList<>();

        for (String token = ""; token != null; ) {
            JsonNode page = api.get(path + "/sequences?pageSize=4&pageToken=" + token);
            names.addAll(toStrings(page.get("items"), "name"));
            token = page.get("nextPageToken").stringValue();
        }

        assertThat(names)
                .isEqualTo(
                        SyntheticSensorData.of(3, 1).stream().map(Gesture::name).toList());
    }

    @Test
    void deletesSharedFileWithItsLastDataset() {
        byte[] large = ImportArchiveBuilder.toCsv(new Gesture(1, dataset, 1).generateFrames("wrist", 30_000));
        String other = api.createDataset();
        for (String owner : List.of(dataset, other)) {
            api.upload(owner, "first", "actor-1", "push", Map.of("wrist", TestFiles.createFile("a.csv", large)));
        }

        api.client.delete(path);
        assertProblem(404, () -> api.get(path));
        assertThat(toStrings(api.get("/v1/datasets?pageSize=1000").get("items"), "name"))
                .contains(other)
                .doesNotContain(dataset);
        assertThat(TestDatabase.containsBlob(large)).isTrue();

        api.client.delete("/v1/datasets/" + other);
        assertThat(TestDatabase.containsBlob(large)).isFalse();
    }

    @Test
    void storesNoOriginalsIfKeepOriginalsIsFalse() {
        String name = TestFiles.generateName();
        byte[] file = ImportArchiveBuilder.toCsv(new Gesture(1, name, 1).generateFrames("wrist"));
        api.post("/v1/datasets", "{'name': '%s', 'keepOriginals': false}", name);

        api.upload(name, "first", "actor-1", "push", Map.of("wrist", TestFiles.createFile("a.csv", file)));

        assertThat(TestDatabase.containsBlob(file)).isFalse();
    }

    private JsonNode upload(Gesture gesture, String actor) {
        return api.upload(dataset, gesture.name(), actor, gesture.label(), TestFiles.createViewFiles(gesture));
    }
}
