package dev.polyview.service.predictions;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.WaveTables.createArchive;
import static dev.polyview.testsupport.WaveTables.generateWave;
import static dev.polyview.testsupport.WaveTables.toCsv;
import static dev.polyview.testsupport.WaveTables.toTimedCsv;
import static dev.polyview.testsupport.WaveTables.toUntimedCsv;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class InputClockTest {
    private static final double UNIX_SECONDS = 1.7e9;

    private final ApiTestClient api = SharedTestServer.getClient();

    @Test
    void timelineIsOnTheInputsClockIfTheTrainingRateIsUnknown() {
        String name = importUntimedWaves();
        JsonNode model = api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        double[][] frames = Stream.of(generateWave(0, 300, -1), generateWave(2, 300, -2))
                .flatMap(Arrays::stream)
                .toArray(double[][]::new);

        JsonNode timeline = api.waitForResult(api.client.postForm(
                "/v1/models/" + name + "/timelines",
                new Multipart(Map.of(), Map.of("imu", createFile(toTimedCsv(0, frames))))));

        assertThat(model.get("warnings").toString()).contains("recipe.rates");
        assertThat(timeline.get("seconds").asDouble()).isCloseTo(11.98, within(1e-6));
        JsonNode lastSegment = timeline.get("segments").valueStream().toList().getLast();
        assertThat(lastSegment.get("label").asString()).isEqualTo("l2");
        assertThat(lastSegment.get("endSeconds").asDouble()).isBetween(10.0, 12.1);
    }

    @Test
    void statedTrainingRateLetsTheModelResampleOtherRates() {
        String name = importUntimedWaves();
        JsonNode model =
                api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s', 'recipe': {'rates': {'imu': 50}}}", name);

        // The wave of label 1 has twice the frequency of label 0, so it is label 0 at half the rate.
        JsonNode prediction = api.predict(
                name, Map.of("imu", createFile(toCsv("time", index -> index / 25.0, generateWave(1, 50, -1)))));

        assertThat(model.get("warnings")).isEmpty();
        assertThat(model.at("/layout/views/0/rate").asDouble()).isEqualTo(50);
        assertThat(prediction.get("label").asString()).isEqualTo("l0");
        assertProblem(
                        422,
                        () -> api.post(
                                "/v1/models",
                                "{'name': '%s', 'dataset': '%<s', 'recipe': {'rates': {'wrist': 50}}}",
                                name))
                .contains("recipe.rates");
    }

    @Test
    void viewsWithDisjointUnixTimesAreNotOverlaid() {
        ImportArchiveBuilder zip =
                createArchive(3, 3, 3, take -> toTimedCsv(UNIX_SECONDS, generateWave(take.label(), 100, take.seed())));
        for (String row : List.copyOf(zip.manifest.subList(1, zip.manifest.size()))) {
            zip.manifest.add(row.replace(",imu,", ",ankle,"));
        }
        String name = api.importAsNewDataset(zip.write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        Map<String, Path> files = Map.of(
                "imu",
                createFile(toTimedCsv(UNIX_SECONDS, generateWave(0, 400, -1))),
                "ankle",
                createFile(toTimedCsv(UNIX_SECONDS + 9, generateWave(2, 400, -2))));

        JsonNode timeline = api.waitForResult(
                api.client.postForm("/v1/models/" + name + "/timelines", new Multipart(Map.of(), files)));

        assertThat(timeline.get("seconds").asDouble()).isCloseTo(16.98, within(1e-3));
        assertThat(timeline.get("segments"))
                .isNotEmpty()
                .allSatisfy(segment -> assertThat(segment.get("label").asString())
                        .isEqualTo(segment.get("startSeconds").asDouble() < 7.5 ? "l0" : "l2"));
        assertProblem(422, () -> api.predict(name, files)).contains("[ankle] starts 1.020 s after [imu] ends");
        assertProblem(422, () -> api.upload(name, "apart", "a0", "l0", files))
                .contains("not recorded at the same time");
    }

    private String importUntimedWaves() {
        return api.importAsNewDataset(createArchive(
                        3, 3, 3, take -> toUntimedCsv(generateWave(take.label(), 100, take.seed())))
                .write());
    }

    private static Path createFile(String csv) {
        return TestFiles.createFile("take.csv", csv.getBytes(UTF_8));
    }
}
