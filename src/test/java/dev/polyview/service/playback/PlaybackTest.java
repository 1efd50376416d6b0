package dev.polyview.service.playback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.client.Multipart;
import dev.polyview.demo.Action;
import dev.polyview.demo.Joint;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PlaybackTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final String path = "/v1/datasets/" + dataset;

    @Test
    void alignsViewsAndPlaysOnlyTheTimeRange() throws IOException {
        FrameSize size = new FrameSize(32, 24);
        List<byte[]> brighteningFrames = IntStream.range(0, 30)
                .mapToObj(frame -> {
                    byte[] grey = new byte[size.pixelCount()];
                    Arrays.fill(grey, (byte) (8 * frame));
                    return grey;
                })
                .toList();
        Path video =
                VideoFixtures.writeY4m(TestFiles.createDirectory().resolve("front.y4m"), size, 10, brighteningFrames);
        Path table = TestFiles.createFile("wrist.csv", "time,x\n0.5,10\n1.0,30\n1.5,20\n".getBytes(UTF_8));
        api.client.postForm(
                path + "/sequences",
                new Multipart(
                        Map.of("name", "a/b", "actor", "a", "label", "l", "front:start", "1", "front:end", "3"),
                        Map.of("front", video, "wrist", table)));

        JsonNode wrist = api.get(path + "/playback?sequence=a%2Fb").at("/views/1");
        assertThat(List.of(
                        wrist.get("startSeconds").asDouble(),
                        wrist.get("endSeconds").asDouble()))
                .containsExactly(0.5, 1.5);
        assertThat(wrist.at("/traces/0/values").valueStream().map(JsonNode::asInt))
                .containsExactly(10, 30, 20);
        try (VideoReader transcodedVideo = VideoReader.open(VideoFixtures.toMediaFile(TestFiles.createFile(
                        "played.mp4", api.client.download(path + "/playback.mp4?sequence=a%2Fb&view=front"))));
                VideoReader original = VideoReader.open(VideoFixtures.toMediaFile(video))) {
            IntStream.rangeClosed(0, 10).forEach(_ -> original.readNextFrame());
            transcodedVideo.readNextFrame();
            assertThat(transcodedVideo.toGrayPlane(size)[0] & 0xff)
                    .isCloseTo(original.toGrayPlane(size)[0] & 0xff, within(3));
            int frameCount = 1;
            while (transcodedVideo.readNextFrame()) {
                frameCount++;
            }
            assertThat(frameCount).isCloseTo(49, within(1));
        }
        assertThat(api.get(path + "/sequences?actor=a&label=l").get("items")).hasSize(1);
        assertThat(api.get(path + "/sequences?label=other").get("items")).isEmpty();
    }

    @Test
    void previewLandmarksAreNearTheTrueJoints() {
        SyntheticScene scene = FullFrameFixture.createFrontScene(1, Action.WAVE);
        FullFrameFixture.uploadSequence(
                api, dataset, 1, "wave", Map.of("front", FullFrameFixture.getFrontVideo(1, Action.WAVE)));

        JsonNode preview = api.get(path + "/preview?sequence=actor-1-wave&view=front");

        List<String> landmarkNames = ApiTestClient.toStrings(preview.get("landmarkNames"));
        assertThat(preview.get("bones")
                        .valueStream()
                        .map(bone -> bone.valueStream()
                                .map(index -> landmarkNames.get(index.asInt()))
                                .toList()))
                .contains(List.of("left-elbow", "left-wrist"), List.of("right-hip", "right-knee"));
        assertThat(preview.get("frames")).hasSize(FullFrameFixture.FRAME_COUNT);
        for (JsonNode frame : preview.get("frames")) {
            int frameIndex = frame.get("frame").asInt();
            for (Joint joint : Joint.values()) {
                JsonNode landmark = frame.get("landmarks")
                        .get(landmarkNames.indexOf(
                                joint.name().toLowerCase(Locale.ROOT).replace('_', '-')));
                double errorPixels = scene.computeJointPosition(frameIndex, joint)
                        .distance(
                                landmark.get("x").asDouble()
                                        * preview.get("width").asInt(),
                                landmark.get("y").asDouble()
                                        * preview.get("height").asInt());
                assertThat(errorPixels)
                        .as("%s in frame %d", joint, frameIndex)
                        .isLessThan(0.1 * scene.computeSubjectBox(frameIndex).height());
            }
        }
    }
}
