package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.Multipart;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.engine.io.table.TableReader;
import dev.polyview.engine.recognition.Segment;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Checks minimum accuracies on public data, through HTTP and in a 2 GB heap. */
class RealDataIT {
    private static Path directory;
    private static ChildProcess service;

    @ParameterizedTest
    @CsvSource({
        "ixmas, default, 0.98",
        "ixmas, cca, 0.93",
        "ixmas, kcca, 0.95",
        "utd-mhad, default, 0.975",
        "dsads, default, 0.948",
        "msr-action3d, default, 0.895",
        "hapt, default, 0.935",
        "barbell, default, 0.82",
        "weizmann, default, 0.985",
        "ucf3, default, 0.885",
        "weizmann, cca, 0.9"
    })
    void presetsReachMinimumAccuracy(String name, String preset, double minAccuracy) throws IOException {
        assertThat(evaluateAccuracy(importDataset(name), preset)).isGreaterThanOrEqualTo(minAccuracy);
    }

    @Test
    void paperFusionBeatsSingleCamera() throws IOException {
        List<String> actors = ApiTestClient.toStrings(
                getApi().get("/v1/datasets/" + importDataset("ixmas")).get("actors"));
        String actorFilter = "{'dataset': 'ixmas', 'excludeActors': ['%s'], 'recipe': {'preset': %%s}}"
                .formatted(String.join("', '", actors.subList(5, actors.size())));
        List<Double> accuracies = new ArrayList<>();
        for (String preset : List.of("'paper-cca'", "'paper-pca', 'views': ['cam0']")) {
            accuracies.add(getApi().runJob("/v1/evaluations", "%s", actorFilter.formatted(preset))
                    .get("accuracy")
                    .asDouble());
        }

        assertThat(accuracies.getFirst()).isGreaterThan(accuracies.getLast()).isGreaterThan(0.5);
    }

    @Test
    void radialDescriptorReachesMinimumAccuracyWithMasks() throws IOException {
        Path weizmann = PublicDatasets.getDirectory("weizmann");
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        zip.files.put("masks.mat", Files.readAllBytes(weizmann.resolve("masks.mat")));
        zip.manifest.set(0, "sequence,actor,label,view,file,mask");
        for (Manifest.Row row : Manifest.read(weizmann.resolve("manifest.csv")).rows()) {

            zip.files.put(row.file(), Files.readAllBytes(weizmann.resolve(row.file())));
            zip.manifest.add(String.join(
                    ",",
                    row.sequence(),
                    row.actor(),
                    row.label(),
                    row.view(),
                    row.file(),
                    PublicDatasets.getWeizmannMask(row)));
        }

        assertThat(evaluateAccuracy(getApi().importAsNewDataset(zip.write()), "paper-pca", "'optimiser': 'adam'"))
                .isGreaterThanOrEqualTo(0.95);
    }

    @Test
    void recognizesUnseenActorInUncompressedVideo() throws IOException {
        Path formats = PublicDatasets.getDirectory("formats");
        Map<String, Path> clips = IntStream.range(0, 5)
                .mapToObj(camera -> "cam" + camera)
                .collect(Collectors.toMap(
                        view -> view, view -> formats.resolve("alba1_08_wave_" + view + "_frames_0658_0717.avi")));
        getApi().runJob(
                        "/v1/models",
                        "{'name': 'others', 'dataset': '%s', 'excludeActors': ['alba']}",
                        importDataset("ixmas"));

        assertThat(getApi().predict("others", clips).get("label").asString()).isEqualTo("wave");
    }

    @Test
    void timelineRecoversConcatenatedClipsOfUnseenActor() throws IOException {
        String dataset = importDataset("ixmas");
        ConcatenatedRecording.Score score = new ConcatenatedRecording.Score(0, 0, 0, 0, 0);
        List<String> actors =
                ApiTestClient.toStrings(getApi().get("/v1/datasets/" + dataset).get("actors"));
        for (String actor : List.of(actors.get(actors.size() / 2), actors.getLast())) {
            getApi().runJob(
                            "/v1/models",
                            "{'name': 'timeline', 'dataset': '%s', 'excludeActors': ['%s']}",
                            dataset,
                            actor);
            ConcatenatedRecording recording = ConcatenatedRecording.of(
                    PublicDatasets.getDirectory("ixmas"), actor, 1, TestFiles.createDirectory());
            JsonNode timeline = getApi().waitForResult(getApi().client
                    .postForm("/v1/models/timeline/timelines", new Multipart(Map.of(), recording.files())));
            score = score.plus(recording.computeScore(
                    List.of(JsonMapper.shared().treeToValue(timeline.get("segments"), Segment[].class))));
        }
        System.out.printf(Locale.ROOT, "timelines: frames %.3f, F1 %.3f%n", score.frameAccuracy(), score.segmentF1());
        assertThat(score.frameAccuracy()).isGreaterThanOrEqualTo(0.88);
        assertThat(score.segmentF1()).isGreaterThanOrEqualTo(0.9);
    }

    @Test
    void timelinesOfUnseenPeopleInContinuousRecordingsReachMinimumScores() throws IOException {
        getApi().runJob("/v1/models", "{'name': 'continuous', 'dataset': '%s'}", importDataset("hapt"));

        JsonNode report = getApi().runJob(
                        "/v1/evaluations",
                        "{'task': 'timeline', 'model': 'continuous', 'dataset': '%s'}",
                        importDataset("hapt-test"));

        assertThat(report.get("frameAccuracy").asDouble()).isGreaterThanOrEqualTo(0.92);
        assertThat(report.get("meanRecall").asDouble()).isGreaterThanOrEqualTo(0.89);
        assertThat(report.get("segmentF1").asDouble()).isGreaterThanOrEqualTo(0.92);
    }

    @Test
    void matlabFilesMatchTheirConvertedCopies() throws IOException {
        Path formats = PublicDatasets.getDirectory("formats");
        String dataset = getApi().createDataset();
        getApi().upload(
                        dataset,
                        "one",
                        "s1",
                        "wave",
                        Stream.of("skeleton", "inertial", "depth")
                                .collect(Collectors.toMap(
                                        view -> view, view -> formats.resolve("a3_s1_t1_" + view + ".mat"))));
        assertThat(getApi().get("/v1/datasets/" + dataset + "/sequences").findValues("frames").stream()
                        .map(JsonNode::asInt))
                .containsExactly(72, 184, 72);
        assertThat(getApi().get("/v1/datasets/" + dataset)
                        .at("/viewColumns/depth/kind")
                        .asString())
                .isEqualTo("video");
        Path copies = PublicDatasets.getDirectory("utd-mhad");
        List<Manifest.Row> rows = Manifest.read(copies.resolve("manifest.csv")).rows().stream()
                .filter(row -> row.file().contains("a3_s1_t1"))
                .toList();
        assertThat(rows)
                .hasSize(2)
                .allSatisfy(row -> assertThat(toSinglePrecision(formats.resolve("a3_s1_t1_" + row.view() + ".mat")))
                        .isEqualTo(toSinglePrecision(copies.resolve(row.file()))));
    }

    private static List<Float> toSinglePrecision(Path table) {
        return Arrays.stream(TableReader.read(VideoFixtures.toMediaFile(table)).values().data)
                .mapToObj(value -> (float) value)
                .toList();
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.close();
            service = null;
        }
    }

    private static double evaluateAccuracy(String dataset, String preset, String... settings) throws IOException {
        String recipe = Stream.concat(Stream.of("'preset': '" + preset + "'"), Stream.of(settings))
                .collect(Collectors.joining(", "));
        double accuracy = getApi().runJob("/v1/evaluations", "{'dataset': '%s', 'recipe': {%s}}", dataset, recipe)
                .get("accuracy")
                .asDouble();
        System.out.printf(Locale.ROOT, "%s, %s: %.3f%n", dataset, recipe, accuracy);
        return accuracy;
    }

    private static String importDataset(String name) throws IOException {
        Path data = PublicDatasets.getDirectory(name);
        if (!ApiTestClient.toStrings(getApi().get("/v1/datasets").get("items"), "name")
                .contains(name)) {
            getApi().post("/v1/datasets", "{'name': '%s'}", name);
            getApi().importInto(name, ImportArchiveBuilder.ofDirectory(data));
        }
        return name;
    }

    private static ApiTestClient getApi() throws IOException {
        directory = directory == null ? TestFiles.createDirectory() : directory;
        service = service == null ? ChildProcess.startServer(directory, Map.of()) : service;
        return service.waitForApi();
    }
}
