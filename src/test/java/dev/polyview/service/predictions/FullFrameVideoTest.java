package dev.polyview.service.predictions;

import static dev.polyview.demo.Action.SQUAT;
import static dev.polyview.demo.Action.WAVE;
import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.FullFrameFixture.ACTIONS;
import static dev.polyview.testsupport.FullFrameFixture.FRAME_COUNT;
import static dev.polyview.testsupport.FullFrameFixture.SIZE;
import static dev.polyview.testsupport.FullFrameFixture.TEST_ACTOR;
import static dev.polyview.testsupport.FullFrameFixture.TRAINING_ACTORS;
import static dev.polyview.testsupport.FullFrameFixture.getEmptyVideo;
import static dev.polyview.testsupport.FullFrameFixture.getFrontVideo;
import static dev.polyview.testsupport.FullFrameFixture.getOffsetVideo;
import static dev.polyview.testsupport.FullFrameFixture.uploadSequence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Training and prediction on video that needs pose tracking. */
class FullFrameVideoTest {
    private static final ApiTestClient API = SharedTestServer.getClient();
    private static String twoCameraModel;

    @BeforeAll
    static void trainTwoCameraModel() {
        String dataset = API.createDataset();
        for (int actor : TRAINING_ACTORS) {
            for (Action action : ACTIONS) {
                uploadSequence(
                        API,
                        dataset,
                        actor,
                        action.label(),
                        Map.of("front", getFrontVideo(actor, action), "offset", getOffsetVideo(actor, action)));
            }
        }
        twoCameraModel = trainModel(dataset);
    }

    @Test
    void emptyRoomIsUnknown() {
        JsonNode prediction = API.predict(twoCameraModel, Map.of("front", getEmptyVideo(1)));

        assertThat(prediction.get("unknown").asBoolean()).isTrue();
        assertThat(prediction.get("unknownReason").asString()).isEqualTo("no-person");
        assertExcluded(prediction, "front");
        assertThat(prediction.at("/views/offset/setAside").asBoolean()).isFalse();
    }

    @Test
    void emptyViewIsExcludedAndTheOtherGivesTheLabel() {
        for (Action action : ACTIONS) {
            JsonNode prediction = API.predict(
                    twoCameraModel, Map.of("front", getFrontVideo(TEST_ACTOR, action), "offset", getEmptyVideo(1)));

            assertKnownLabel(prediction, action.label());
            assertExcluded(prediction, "offset");
            assertThat(prediction.at("/views/front/weight").asDouble()).isOne();
        }
    }

    @Test
    void emptyRoomGetsTheLabelThatWasTrainedOnEmptyRooms() {
        String dataset = FullFrameFixture.createDataset(API);
        TRAINING_ACTORS.forEach(
                actor -> uploadSequence(API, dataset, actor, "absent", Map.of("front", getEmptyVideo(2 * actor))));

        assertKnownLabel(API.predict(trainModel(dataset), Map.of("front", getEmptyVideo(5))), "absent");
    }

    @Test
    void healthReportListsClipWithoutAPerson() {
        String dataset = FullFrameFixture.createDataset(API);
        uploadSequence(API, dataset, 4, "wave", Map.of("front", getEmptyVideo(2)));

        assertThat(getPersonNotFound(dataset)).singleElement().satisfies(finding -> {
            assertThat(finding.get("view").asString()).isEqualTo("front");
            assertThat(toStrings(finding.get("sequences"))).containsExactly("actor-4-wave");
        });
    }

    @Test
    void healthReportOmitsViewWithAPersonInAMinorityOfClips() {
        String dataset = API.createDataset();
        uploadSequence(API, dataset, 1, "wave", Map.of("front", getFrontVideo(1, WAVE)));
        uploadSequence(API, dataset, 2, "wave", Map.of("front", getEmptyVideo(2)));
        assertThat(getPersonNotFound(dataset)).hasSize(1);

        uploadSequence(API, dataset, 3, "wave", Map.of("front", getEmptyVideo(4)));
        assertThat(getPersonNotFound(dataset)).isEmpty();
    }

    @Test
    void viewThatNeverShowsAPersonIsHealthyAndUsesTheWholeFrame() throws IOException {
        List<String> labels = List.of("horizontal", "vertical");
        String dataset = API.createDataset();
        for (int actor : TRAINING_ACTORS) {
            for (String label : labels) {
                uploadSequence(
                        API, dataset, actor, label, Map.of("top", renderMovingDisk(actor, label.equals("vertical"))));
            }
        }

        assertThat(getPersonNotFound(dataset)).isEmpty();
        String model = trainModel(dataset);
        assertThat(getFeatureCount(model)).isEqualTo(VideoTerm.FRAME.getStoredEnd());
        for (String label : labels) {
            assertKnownLabel(API.predict(model, Map.of("top", renderMovingDisk(2.5, label.equals("vertical")))), label);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "cca"})
    void poseDescriptorTrainsAndPredicts(String preset) {
        String model = TestFiles.generateName();
        JsonNode trained = API.runJob(
                "/v1/models",
                "{'name': '%s', 'dataset': '%s', 'recipe': {'preset': '%s', 'descriptor': 'pose'}}",
                model,
                twoCameraModel,
                preset);

        assertThat(trained.at("/layout/views").findValuesAsString("descriptor")).containsExactly("pose", "pose");
        for (Action action : ACTIONS) {
            assertThat(API.predict(model, getTestVideos(action)).get("label").asString())
                    .isEqualTo(action.label());
        }
    }

    @Test
    void poseDescriptorRejectsTightCrops() throws IOException {
        String dataset = API.createDataset();
        for (Action action : ACTIONS) {
            Path file = TestFiles.createDirectory().resolve("crop.mp4");
            new SyntheticSequence(1, action, 1).renderVideo(CameraPosition.FRONT, Framing.TIGHT_CROP, file);
            uploadSequence(API, dataset, 1, action.label(), Map.of("front", file));
        }

        assertProblem(
                        422,
                        () -> API.runJob(
                                "/v1/models",
                                "{'name': '%s', 'dataset': '%<s', 'recipe': {'descriptor': 'pose'}}",
                                dataset))
                .contains("pose descriptor", "full frames", "view 'front'", "use motion-grid");
    }

    @Test
    void importedModelGivesTheSamePredictions() {
        String copy = TestFiles.generateName();
        API.putZip(
                "/v1/models/" + copy + "/file",
                TestFiles.createFile("model.zip", API.client.download("/v1/models/" + twoCameraModel + "/file")));

        assertThat(getFeatureCount(copy)).isEqualTo(VideoTerm.STORED_FEATURE_COUNT);
        for (Map<String, Path> files : List.of(
                getTestVideos(WAVE), Map.of("front", getFrontVideo(TEST_ACTOR, SQUAT), "offset", getEmptyVideo(1)))) {
            assertThat(API.predict(copy, files))
                    .isEqualTo(API.predict(twoCameraModel, files).asObject().put("model", copy));
        }
    }

    /** Returns the model's name, which is that of the dataset. */
    private static String trainModel(String dataset) {
        return API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset)
                .get("name")
                .asString();
    }

    private static int getFeatureCount(String model) {
        return API.get("/v1/models/" + model)
                .at("/layout/views/0/columns/count")
                .asInt();
    }

    private static Map<String, Path> getTestVideos(Action action) {
        return Map.of("front", getFrontVideo(TEST_ACTOR, action), "offset", getOffsetVideo(TEST_ACTOR, action));
    }

    private static JsonNode getPersonNotFound(String dataset) {
        return API.get("/v1/datasets/" + dataset + "/health").get("personNotFound");
    }

    private static void assertKnownLabel(JsonNode prediction, String expectedLabel) {
        assertThat(prediction.get("label").asString()).as("%s", prediction).isEqualTo(expectedLabel);
        assertThat(prediction.get("unknown").asBoolean()).as("%s", prediction).isFalse();
        assertThat(prediction.hasNonNull("unknownReason")).isFalse();
    }

    private static void assertExcluded(JsonNode prediction, String view) {
        assertThat(prediction.at("/views/" + view + "/weight").asDouble()).isZero();
        assertThat(prediction.at("/views/" + view + "/setAside").asBoolean()).isTrue();
    }

    /** Renders a bright disk that crosses a static texture. {@code variant} changes its radius and speed. */
    private static Path renderMovingDisk(double variant, boolean isVertical) throws IOException {
        List<byte[]> frames = IntStream.range(0, FRAME_COUNT)
                .mapToObj(frameIndex -> {
                    double displacement = (2.5 + 0.2 * variant) * (frameIndex - FRAME_COUNT / 2.0);
                    double centerX = SIZE.width() / 2.0 + (isVertical ? 0 : displacement);
                    double centerY = SIZE.height() / 2.0 + (isVertical ? displacement : 0);
                    byte[] pixels = new byte[SIZE.pixelCount()];
                    for (int index = 0; index < pixels.length; index++) {
                        int x = index % SIZE.width();
                        int y = index / SIZE.width();
                        pixels[index] = (byte)
                                (Math.hypot(x - centerX, y - centerY) < 20 + 2 * variant
                                        ? 220
                                        : 80 + 30 * Math.sin(x / 7.0) * Math.sin(y / 5.0));
                    }
                    return pixels;
                })
                .toList();
        return VideoFixtures.writeY4m(TestFiles.createDirectory().resolve("top.y4m"), SIZE, 25, frames);
    }
}
