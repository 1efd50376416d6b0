package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.MaskFixtures;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** All videos are identical, so only the masks distinguish the labels. */
class MaskedViewTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final ImportArchiveBuilder zip = new ImportArchiveBuilder();
    private Path video;
    private Path walkingMask;

    @BeforeEach
    void createRecordings(@TempDir Path directory) throws IOException {
        video = VideoFixtures.writeVideo(
                directory.resolve("clip.mkv"), "ffv1", VideoFixtures.createMovingTexture(0.2, 0), _ -> {});
        walkingMask = MaskFixtures.writeNpy(
                        directory.resolve("walk.npy"), "u1", 1, true, false, VideoFixtures.FRAME_COUNT)
                .file()
                .path();
        Path standingMask = VideoFixtures.writeVideo(
                directory.resolve("stand.mkv"), "ffv1", (x, y, _) -> x > 0.4 && x < 0.6 && y > 0.2 ? 255 : 0, _ -> {});
        for (Path file : List.of(video, walkingMask, standingMask)) {
            zip.files.put(file.getFileName().toString(), Files.readAllBytes(file));
        }
        zip.manifest.set(0, "sequence,actor,label,view,file,mask");
        zip.manifest.addAll(
                List.of("a,actor-1,walk,front,clip.mkv,walk.npy", "b,actor-1,stand,front,clip.mkv,stand.mkv"));
    }

    @Test
    void modelTrainedWithMasksRequiresThem() {
        String model = train().get("name").asString();

        JsonNode response = api.predict(model, Map.of("front", video, "front:mask", walkingMask));

        assertThat(response.at("/probabilities/walk").asDouble()).isGreaterThan(0.9);
        assertProblem(422, () -> api.predict(model, Map.of("front", video))).contains("'front:mask'");
    }

    @Test
    void ignoresMasksIfAnyClipLacksOne() {
        zip.manifest.add("c,actor-1,walk,front,clip.mkv,");

        JsonNode model = train();

        assertThat(model.get("warnings").toString()).contains("masks of view 'front' are ignored");
        assertThat(api.predict(model.get("name").asString(), Map.of("front", video))
                        .at("/probabilities/walk")
                        .asDouble())
                .isCloseTo(2.0 / 3, within(0.1));
    }

    @Test
    void invalidMaskFailsTheImport() {
        zip.files.put("walk.npy", NpyFiles.encode(new double[4][4]));

        assertProblem(422, () -> api.importAsNewDataset(zip.write()))
                .contains("line 2", "mask 'walk.npy'", "three axes");
    }

    private JsonNode train() {
        return api.runJob(
                "/v1/models",
                "{'name': '%s', 'dataset': '%<s', 'recipe': {'preset': 'paper-pca', 'optimiser': 'adam'}}",
                api.importAsNewDataset(zip.write()));
    }
}
