package dev.polyview.service.predictions;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TimelineTest {
    private static final List<String> LABELS = List.of("circle", "=push", "<b>swipe");
    private static String model;

    private final ApiTestClient api = SharedTestServer.getClient();
    private final Random noise = new Random(1);

    @BeforeAll
    static void train() {
        model = SharedTestServer.getClient()
                .importAsNewDataset(ImportArchiveBuilder.of(SyntheticSensorData.of(5, 2, LABELS))
                        .write());
        SharedTestServer.getClient().runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", model);
    }

    @Test
    void returnsActionsInOrderWithoutIdleIntervals() throws Exception {
        JsonNode timeline = computeTimeline(view -> LABELS.stream().flatMap(label -> {
            double[][] action = new Gesture(6, label, 1).generateFrames(view, 40);
            return Stream.of(createIdleFrames(action[0], 30), Arrays.stream(action), createIdleFrames(action[39], 30))
                    .flatMap(part -> part);
        }));
        JsonNode segments = timeline.get("segments");
        assertThat(toStrings(segments, "label")).isEqualTo(LABELS);
        for (int index = 0; index < LABELS.size(); index++) {
            assertThat(segments.get(index).get("startSeconds").asDouble()).isCloseTo(4 * index + 1.2, within(0.35));
            assertThat(segments.get(index).get("endSeconds").asDouble()).isCloseTo(4 * index + 2.8, within(0.35));
        }
        String path = "/v1/models/" + model + "/timelines/" + timeline.get("id").asString();
        assertThat(api.send(path + "/segments.csv", "").body())
                .contains("label,startSeconds,endSeconds,probability", "\n'=push,5.");
        assertThat(api.send(path + "/segments.vtt", "").body())
                .matches("WEBVTT\n(\n00:00:\\d\\d\\.\\d{3} --> 00:00:\\d\\d\\.\\d{3}\n.+\n){3}")
                .contains("&lt;b&gt;swipe");
    }

    @Test
    void viewInAnotherUnitIsExcludedWithAWarning() {
        Function<String, Stream<double[]>> actions = view ->
                LABELS.stream().flatMap(label -> Arrays.stream(new Gesture(6, label, 1).generateFrames(view, 40)));
        Function<String, Stream<double[]>> scaledActions = actions.andThen(frames -> frames.map(
                frame -> Arrays.stream(frame).map(value -> 1000 * value).toArray()));

        JsonNode oneScaled = computeTimeline(view -> (view.equals("wrist") ? scaledActions : actions).apply(view));
        JsonNode allScaled = computeTimeline(scaledActions);

        assertThat(computeTimeline(actions).get("warnings")).isEmpty();
        assertThat(toStrings(oneScaled.get("segments"), "label")).isEqualTo(LABELS);
        assertThat(oneScaled.get("warnings")).singleElement().asString().contains("'wrist'", "times larger");
        assertThat(allScaled.get("segments")).isEmpty();
        assertThat(allScaled.get("warnings")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 1500})
    void idleRecordingHasNoSegments(int frames) {
        assertThat(computeTimeline(_ -> createIdleFrames(new double[] {1, 0, -1, 0}, frames))
                        .get("segments"))
                .isEmpty();
    }

    @Test
    void validatesFilesAndDeletesThemAfterwards() {
        byte[] recording =
                ImportArchiveBuilder.toCsv(createIdleFrames(new double[4], 77).toArray(double[][]::new));
        assertProblem(422, () -> submitTimeline(Map.of("knee", TestFiles.createFile("a.csv", recording))))
                .contains("[ankle, wrist]");
        assertProblem(
                        422,
                        () -> submitTimeline(
                                Map.of("wrist", TestFiles.createFile("a.csv", "x\n1\n5\n2".getBytes(UTF_8)))))
                .contains("view 'wrist'", "4 columns");
        submitTimeline(Map.of("wrist", TestFiles.createFile("a.csv", recording)));
        await().until(() -> !TestDatabase.containsBlob(recording));
    }

    private Stream<double[]> createIdleFrames(double[] pose, int frames) {
        return Stream.generate(() -> Arrays.stream(pose)
                        .map(value -> value + 0.1 * noise.nextGaussian())
                        .toArray())
                .limit(frames);
    }

    private JsonNode computeTimeline(Function<String, Stream<double[]>> frames) {
        return submitTimeline(SyntheticSensorData.VIEWS.stream()
                .collect(Collectors.toMap(
                        view -> view,
                        view -> TestFiles.createFile(
                                "take.csv",
                                ImportArchiveBuilder.toCsv(frames.apply(view).toArray(double[][]::new))))));
    }

    private JsonNode submitTimeline(Map<String, Path> files) {
        return api.waitForResult(
                api.client.postForm("/v1/models/" + model + "/timelines", new Multipart(Map.of(), files)));
    }
}
