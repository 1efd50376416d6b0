package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.VideoFixtures;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FrameLabelImportTest {
    private static final FrameSize SIZE = new FrameSize(130, 98);
    private static final String FRAME_LABELS = "0 ".repeat(5) + "1 ".repeat(20) + "0 ".repeat(5) + "2 ".repeat(30);

    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = api.createDataset();
    private final ImportArchiveBuilder zip = new ImportArchiveBuilder();

    /**
     * Uses the layout of the IXMAS release: for each camera, numbered frames and numbered dark-on-bright silhouettes.
     */
    @BeforeEach
    void createRecordings() {
        zip.manifest.set(0, "sequence,actor,view,file,mask,labels,rate");
        for (int camera = 0; camera < 2; camera++) {
            double left = 0.2 + 0.3 * camera;
            VideoFixtures.IntensityFunction person = (x, y, frame) ->
                    x > left && x < left + 0.12 + 0.05 * Math.sin(frame / 3) && y > 0.3 && y < 0.9 ? 0 : 255;
            for (int frame = 0; frame < 60; frame++) {
                zip.files.put(
                        "take1_png/cam%d/img%04d.png".formatted(camera, frame),
                        VideoFixtures.encodeImage(
                                (x, y, index) -> 60 + person.evaluate(x, y, index) / 2, SIZE, frame, false));
                zip.files.put("take1_pbm/cam%d/img%04d.pbm".formatted(camera, frame), renderBitmap(person, frame));
            }
            zip.manifest.add(
                    "take1,actor-1,cam%d,take1_png/cam%<d,take1_pbm/cam%<d/,take1_truth.txt,20".formatted(camera));
        }
        zip.files.put("take1_truth.txt", FRAME_LABELS.getBytes(UTF_8));
    }

    @Test
    void frameLabelsSplitAllViewsAtTheSameTimes() {
        zip.files.put("wrist.csv", ImportArchiveBuilder.toCsv(new Gesture(1, "push", 1).generateFrames("wrist", 300)));
        zip.manifest.add("take1,actor-1,wrist,wrist.csv,,take1_truth.txt,100");
        api.waitForResult(api.client.postZip("/v1/datasets/" + dataset + "/imports?idle=0", zip.write()));
        JsonNode sequences = api.get("/v1/datasets/" + dataset + "/sequences").get("items");
        assertThat(toStrings(sequences, "name")).containsExactly("take1-000005", "take1-000030");
        assertThat(toStrings(sequences, "label")).containsExactly("1", "2");
        assertThat(sequences.findValues("frames").stream().map(JsonNode::asInt))
                .containsExactly(20, 20, 100, 30, 30, 150);
        assertThat(sequences.at("/1/views/cam1/span/start").asDouble()).isEqualTo(1.5);
        for (String preset : List.of("default", "paper-pca")) {
            JsonNode model = api.runJob(
                    "/v1/models",
                    "{'name': '%s', 'dataset': '%<s', 'recipe': {'preset': '%s', 'views': ['cam0']}}",
                    dataset,
                    preset);
            assertThat(toStrings(model.get("labels"))).containsExactly("1", "2");
        }
    }

    @Test
    void previewReturnsBoundingBoxes() throws Exception {
        assertThat(api.importInto(dataset, zip.write()).get("warnings").toString())
                .contains("idle=0");
        String clip = "?sequence=take1-000030&view=cam1";
        JsonNode frames = api.get("/v1/datasets/" + dataset + "/preview" + clip).get("frames");
        assertThat(frames).hasSize(30);
        assertThat(frames.at("/0/frame").asInt()).isEqualTo(30);
        assertThat(frames.at("/0/body/left").asDouble()).isCloseTo(0.5, within(0.01));
        assertThat(api.send("/v1/datasets/" + dataset + "/preview.png" + clip, "")
                        .body())
                .contains("PNG", "IEND");
        assertProblem(404, () -> api.get("/v1/datasets/" + dataset + "/preview?sequence=take1-000030&view=roof"));
    }

    @Test
    void rejectsLabelCountThatMatchesNoView() {
        zip.files.put("take1_truth.txt", FRAME_LABELS.substring(20).getBytes(UTF_8));
        assertProblem(422, () -> api.importInto(dataset, zip.write()))
                .contains("take1_truth.txt", "50 labels", "[60, 60] frames");
    }

    private static byte[] renderBitmap(VideoFixtures.IntensityFunction scene, int frame) {
        return IntStream.range(0, SIZE.pixelCount())
                .mapToObj(index -> scene.evaluate(
                                        (index % SIZE.width() + 0.5) / SIZE.width(),
                                        (Math.floorDiv(index, SIZE.width()) + 0.5) / SIZE.height(),
                                        frame)
                                == 0
                        ? "1"
                        : "0")
                .collect(Collectors.joining(" ", "P1\n" + SIZE.width() + " " + SIZE.height() + "\n", "\n"))
                .getBytes(UTF_8);
    }
}
