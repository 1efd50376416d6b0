package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PatternImportTest {
    private static final String PATTERN = "{actor}/{label}_{take}_{view}.csv";

    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final ImportArchiveBuilder zip = new ImportArchiveBuilder();

    @BeforeEach
    void createRecordings() {
        zip.manifest.clear();
        for (Gesture gesture : SyntheticSensorData.of(2, 1, List.of("push", "sit_down"))) {
            for (String view : List.of("left_wrist", "hip")) {
                String path =
                        "%s/%s_%d_%s.CSV".formatted(gesture.actorName(), gesture.label(), gesture.repetition(), view);
                zip.files.put("study/" + path, ImportArchiveBuilder.toCsv(gesture.generateFrames(view)));
                zip.files.put("__MACOSX/study/" + path.replace("/", "/._"), new byte[9]);
            }
        }
        zip.files.put("study/.DS_Store", new byte[9]);
        zip.files.put("study/notes.txt", new byte[9]);
    }

    @Test
    void extractsMetadataFromPathsInAnyEnclosingDirectory() {
        JsonNode report = submitImport(PATTERN, false);
        assertThat(report.get("added").asInt()).isEqualTo(4);
        assertThat(toStrings(report.get("unusedFiles"))).containsExactly("study/notes.txt");
        JsonNode imported = api.get("/v1/datasets/" + dataset);
        assertThat(toStrings(imported.get("labels"))).containsExactly("push", "sit_down");
        assertThat(toStrings(imported.get("views"))).containsExactly("hip", "left_wrist");
    }

    @Test
    void dryRunReportsOutcomesAndChangesNothing() {
        submitImport(PATTERN, false);
        zip.files.put(
                "study/actor-3/push_1_Hip.csv",
                ImportArchiveBuilder.toCsv(new Gesture(3, "push", 1).generateFrames("hip")));
        zip.files.put("study/actor-3/push_2_hip.csv", "x,y,z,w\n1,2,3,4\n1,a,3,4\n".getBytes(UTF_8));
        zip.files.put("study/actor-3/push_3_hip.csv", "x,y\n1,2\n2,1\n".getBytes(UTF_8));
        JsonNode report = submitImport(PATTERN, true);
        assertThat(report.get("warnings").toString()).contains("'Hip' is merged with 'hip'");
        assertThat(report.get("skipped").asInt()).isEqualTo(4);
        assertThat(report.get("sequences")
                        .valueStream()
                        .map(gesture -> gesture.get("name").asString() + " "
                                + gesture.get("outcome").asString()))
                .contains("actor-3-push-1 added", "actor-1-sit_down-1 skipped");
        assertThat(toStrings(report.get("problems")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("push_2_hip.csv", "line 3"),
                        second -> assertThat(second).contains("push_3_hip.csv", "4 columns"));
        assertProblem(422, () -> submitImport(PATTERN, false)).contains("push_2_hip.csv", "push_3_hip.csv");
        assertThat(api.get("/v1/datasets/" + dataset).get("sequenceCount").asInt())
                .isEqualTo(4);
    }

    @Test
    void rejectsUnusablePattern() {
        assertProblem(422, () -> submitImport("{label}.csv", false)).contains("needs {actor} and {label}");
        assertProblem(422, () -> submitImport("{actor}/{label.csv", false)).contains("must have a form like");
        assertProblem(422, () -> submitImport("{actor}/{label}.mp4", false)).contains("matches none");
        assertProblem(422, () -> submitImport("{actor}/{label}_{view}.csv", false))
                .contains("ambiguous, matching both");
    }

    @Test
    void validatesPatternBeforeReadingTheBody() {
        Path empty = TestFiles.createFile("empty.zip", new byte[0]);

        assertProblem(422, () -> api.client.postZip("/v1/datasets/" + dataset + "/imports?pattern=plain", empty))
                .contains("needs {actor} and {label}");
    }

    @Test
    void unambiguousPathsResolveAmbiguousOnes() {
        assertThat(new PathPattern("{actor}_{label}.*")
                        .createManifest(List.of("a_wave.mp4", "a_sit_down.MOV"))
                        .rows())
                .extracting(Manifest.Row::actor, Manifest.Row::label, Manifest.Row::view)
                .containsExactly(tuple("a", "wave", "main"), tuple("a", "sit_down", "main"));
    }

    private JsonNode submitImport(String pattern, boolean dryRun) {
        return api.waitForResult(api.client.postZip(
                "/v1/datasets/%s/imports?dryRun=%s&pattern=%s"
                        .formatted(dataset, dryRun, URLEncoder.encode(pattern, UTF_8)),
                zip.write()));
    }
}
