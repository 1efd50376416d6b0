package dev.polyview.service.evaluations;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.ContinuousRecordings.addRecording;
import static dev.polyview.testsupport.ContinuousRecordings.createArchive;
import static dev.polyview.testsupport.ContinuousRecordings.listGestures;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TimelineEvaluationTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static final ImportArchiveBuilder ARCHIVE = createArchive(4);
    private static final List<String> METRICS = List.of("frameAccuracy", "meanRecall", "segmentF1");

    /** Also the name of a model that was trained without actor-2. */
    private static String dataset;

    private static JsonNode report;

    @BeforeAll
    static void evaluateAndTrain() {
        dataset = API.importAsNewDataset(ARCHIVE.write());
        report = evaluate(dataset, "'gate': {'frameAccuracy': 0.7, 'meanRecall': 0.7, 'segmentF1': 0.7}");
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'excludeActors': ['actor-2']}", dataset);
    }

    @Test
    void reportsMetricsAndSegmentsOfEachRecording() {
        assertThat(report.at("/gate/reasons")).isEmpty();
        assertThat(toStrings(report.get("recordings"), "actor"))
                .containsExactly("actor-1", "actor-2", "actor-3", "actor-4");
        JsonNode spans = report.at("/recordings/0/trueSegments");
        assertThat(toStrings(spans, "label")).containsExactly("circle", "push", "swipe", "circle", "push", "swipe");
        assertThat(spans.at("/1/sequence").asString()).isEqualTo("actor-1-push-1");
        assertThat(spans.at("/1/startSeconds").asDouble()).isEqualTo(2.12);
        assertThat(spans.at("/1/endSeconds").asDouble()).isEqualTo(3.44);
        for (int actorIndex = 0; actorIndex < 4; actorIndex++) {
            assertThat(report.get("actors").get(actorIndex).get("frameAccuracy"))
                    .isEqualTo(report.get("recordings").get(actorIndex).get("frameAccuracy"));
        }
        assertThat(report.get("labels").findValues("frameRecall").stream()
                                .mapToDouble(JsonNode::asDouble)
                                .sum()
                        / 3)
                .isCloseTo(report.get("meanRecall").asDouble(), within(1e-12));
    }

    @Test
    void listsAndRowsHaveTheMetrics() throws Exception {
        String path = "/v1/evaluations/" + report.get("id").asString();
        JsonNode summary = API.get("/v1/evaluations?dataset=" + dataset)
                .get("items")
                .valueStream()
                .toList()
                .getLast();

        assertThat(summary.get("task").asString()).isEqualTo("timeline");
        String csv = API.send(path + "/rows.csv", "").body();
        for (String metric : METRICS) {
            assertThat(summary.get(metric)).isEqualTo(report.get(metric));
            assertThat(csv)
                    .contains(
                            "overall,,,,,,%s,%s".formatted(metric, report.get(metric)),
                            "actor,actor-1,,,,,%s,%s".formatted(metric, report.at("/actors/0/" + metric)));
        }
        assertThat(toStrings(API.get(path + "/rows?scope=label"), "metric")).contains("frameRecall");
    }

    @Test
    void containsTheClassificationReport() {
        JsonNode classification = API.runJob("/v1/evaluations", "{'dataset': '%s'}", dataset);

        assertThat(classification.get("task").asString()).isEqualTo("classification");
        assertThat(METRICS).allMatch(metric -> classification.get(metric).isNull());
        for (String field : List.of("accuracy", "confusion", "predictions", "folds")) {
            assertThat(report.get(field)).isEqualTo(classification.get(field));
        }
    }

    @Test
    void foldEqualsModelTrainedWithoutItsActor() {
        JsonNode modelReport = evaluate(dataset, "'model': '" + dataset + "', 'gate': {'segmentF1': 0}");
        JsonNode wristReport = evaluate(dataset, "'protocol': {'testActors': ['actor-2']}, 'testViews': ['wrist']");
        JsonNode wristTimeline = API.waitForResult(API.client.postForm(
                "/v1/models/" + dataset + "/timelines",
                new Multipart(
                        Map.of("wrist:rate", "25"),
                        Map.of("wrist", TestFiles.createFile("a.csv", ARCHIVE.files.get("wrist/actor-2.csv"))))));

        assertThat(modelReport.at("/recordings/1")).isEqualTo(report.at("/recordings/1"));
        assertThat(modelReport.at("/gate/reasons")).singleElement().asString().contains("18 test sequences");
        assertThat(wristReport.at("/recordings/0/predictedSegments"))
                .isNotEmpty()
                .isEqualTo(wristTimeline.get("segments"));
    }

    @Test
    void timesStartAtTheEarliestView() {
        ImportArchiveBuilder zip = createArchive(0);
        addRecording(zip, "take", listGestures(5, 1), /* ankleLeadFrameCount= */ 50);

        JsonNode shifted = evaluate(API.importAsNewDataset(zip.write()), "'model': '" + dataset + "'");

        assertThat(shifted.get("recordings")).hasSize(1);
        assertThat(shifted.at("/recordings/0/trueSegments/0/startSeconds").asDouble())
                .isCloseTo(2.4, within(1e-9));
        assertThat(shifted.get("frameAccuracy").asDouble()).isGreaterThan(0.7);
    }

    @Test
    void rejectsViewsWhoseFilesCannotBeAligned() {
        ImportArchiveBuilder zip = createArchive(1);
        zip.manifest.replaceAll(row -> row.replaceFirst("(ankle/actor-1.csv).*", "$1,,,"));
        zip.manifest.removeIf(row -> row.startsWith("actor-1") && !row.startsWith("actor-1-push-1"));
        String unaligned = API.importAsNewDataset(zip.write());

        assertProblem(422, () -> evaluate(unaligned, "'model': '" + dataset + "'"))
                .contains("'actor-1-push-1'", "no common clock");
    }

    @Test
    void trimmedClipIsRecordingWithOneSpan() {
        String trimmed = API.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(4, 2)).write());

        JsonNode trimmedReport = evaluate(trimmed, "'protocol': {'testActors': ['actor-1']}");

        assertThat(trimmedReport.get("recordings")).hasSize(6).allSatisfy(recording -> {
            assertThat(recording.get("trueSegments")).hasSize(1);
            assertThat(recording.at("/trueSegments/0/endSeconds")).isEqualTo(recording.get("seconds"));
        });
        assertThat(trimmedReport.get("frameAccuracy").asDouble()).isGreaterThan(0.7);
        assertThat(toStrings(trimmedReport.get("warnings"))).anyMatch(warning -> warning.contains("only one sequence"));
    }

    @Test
    void foldDoesNotTrainOnFileOfItsTestActor() {
        ImportArchiveBuilder zip = createArchive(3);
        addRecording(
                zip,
                "shared",
                Stream.concat(listGestures(1, 3).stream(), listGestures(4, 3).stream())
                        .toList(),
                0);
        String shared = API.importAsNewDataset(zip.write());

        JsonNode sharedReport = evaluate(shared, "'protocol': {'testActors': ['actor-1']}");
        JsonNode withoutActor4 =
                evaluate(shared, "'protocol': {'testActors': ['actor-1']}, 'excludeActors': ['actor-4']");

        assertThat(toStrings(sharedReport.get("warnings")))
                .anyMatch(warning -> warning.contains("did not train on 3 sequences"));
        assertThat(sharedReport.get("recordings")).hasSize(2).isEqualTo(withoutActor4.get("recordings"));
        assertProblem(422, () -> evaluate(shared, "'excludeActors': ['actor-2', 'actor-3']"))
                .contains("fold 'actor-1'", "3 of its 3 training sequences share a file");
    }

    @Test
    void erasureRedactsTheRecordingsOfFailedGate() {
        ImportArchiveBuilder zip = createArchive(1);
        zip.manifest.replaceAll(row -> row.replace("actor-1", "erasable").replace(",push,", ",untrained,"));
        SyntheticSensorData.VIEWS.forEach(
                view -> zip.files.put(view + "/erasable.csv", zip.files.remove(view + "/actor-1.csv")));
        String erasable = API.importAsNewDataset(zip.write());
        JsonNode original = evaluate(erasable, "'model': '" + dataset + "', 'gate': {'meanRecall': 0.7}");

        API.post("/v1/erasures", "{'dataset': '%s', 'actor': 'erasable'}", erasable);

        JsonNode redacted = API.get("/v1/evaluations/" + original.get("id").asString());
        assertThat(original.at("/gate/reasons/0").asString()).contains("mean recall is", "below 0.7");
        assertThat(original.get("recordings").toString()).contains("erasable-push-1");
        assertThat(redacted.toString()).doesNotContain("erasable");
        assertThat(redacted.at("/recordings/0/predictedSegments"))
                .isEqualTo(original.at("/recordings/0/predictedSegments"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'task': 'stream'                                                 | one of [classification, timeline]
        'task': 'timeline', 'restarts': 2                                | restarts must be 1
        'task': 'timeline', 'gate': {}                                   | frameAccuracy, meanRecall and segmentF1
        'task': 'timeline', 'gate': {'accuracy': 0.9, 'segmentF1': 0.9}  | no other metric for task timeline
        'gate': {'frameAccuracy': 0.9}                                   | no other metric for task classification
        """)
    void rejectsSettingsThatDoNotApplyToTheTask(String fields, String expectedMessage) {
        assertProblem(422, () -> API.post("/v1/evaluations", "{'dataset': '%s', %s}", dataset, fields))
                .contains(expectedMessage);
    }

    private static JsonNode evaluate(String datasetName, String fields) {
        return API.runJob("/v1/evaluations", "{'dataset': '%s', 'task': 'timeline', %s}", datasetName, fields);
    }
}
