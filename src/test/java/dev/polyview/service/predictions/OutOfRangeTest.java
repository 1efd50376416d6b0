package dev.polyview.service.predictions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticImuData;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OutOfRangeTest {
    private final ApiTestClient api = SharedTestServer.getClient();

    @Test
    void predictionNamesTheReasonAndTheColumns() {
        String model = api.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(4, 2)).write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", model);
        double[][] frames = new Gesture(5, "push", 1).generateFrames("wrist");

        JsonNode scaled = predictWrist(model, SyntheticImuData.scaleColumns(frames, 1, 1000));

        assertThat(scaled.get("unknownReason").asString()).isEqualTo("out-of-range");
        assertThat(scaled.at("/views/wrist/setAside").asBoolean()).isTrue();
        assertThat(scaled.at("/views/wrist/warning").asString())
                .matches("The values of columns \\[\\w+] are about \\d+ times larger.*");
        assertThat(predictWrist(model, frames).at("/views/wrist/warning").isNull())
                .isTrue();
        assertThat(predictWrist(model, Arrays.copyOf(frames, 5))
                        .get("unknownReason")
                        .asString())
                .isEqualTo("too-short");
    }

    private JsonNode predictWrist(String model, double[][] frames) {
        return api.client.postForm(
                "/v1/models/" + model + "/predictions",
                new Multipart(
                        Map.of(),
                        Map.of("wrist", TestFiles.createFile("wrist.csv", ImportArchiveBuilder.toCsv(frames)))));
    }
}
