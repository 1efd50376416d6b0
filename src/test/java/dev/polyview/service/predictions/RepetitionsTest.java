package dev.polyview.service.predictions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.RepetitionSchedule;
import dev.polyview.testsupport.RepetitionSchedule.Waveform;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.WaveTables;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RepetitionsTest {
    private static final List<Waveform> WAVEFORMS = List.of(Waveform.SINUSOID, Waveform.STEP);

    private final ApiTestClient api = SharedTestServer.getClient();
    private final RandomGenerator random = new SplittableRandom(1);

    @Test
    void predictionHasRepetitionsOnlyIfItsActionRepeats() {
        String name = api.importAsNewDataset(WaveTables.createArchive(
                        3, 2, 2, take -> generateCsv(generateSchedule(4), WAVEFORMS.get(take.label())))
                .write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        RepetitionSchedule schedule = generateSchedule(7);

        JsonNode repeating = predict(name, generateCsv(schedule, Waveform.SINUSOID));
        JsonNode single = predict(name, generateCsv(generateSchedule(4), Waveform.STEP));

        assertThat(repeating.get("repetitions").asInt()).isEqualTo(7);
        assertThat(repeating.get("repetitionSeconds"))
                .zipSatisfy(
                        schedule.endSeconds(),
                        (actual, expected) -> assertThat(actual.asDouble()).isBetween(expected - 0.3, expected));
        assertThat(single.get("label").asString()).isEqualTo("l1");
        assertThat(single.get("repetitions").isNull()).isTrue();
        assertThat(single.get("repetitionSeconds").isNull()).isTrue();
    }

    private RepetitionSchedule generateSchedule(int count) {
        return RepetitionSchedule.generate(count, 1, 0.2, WaveTables.RATE, random);
    }

    private String generateCsv(RepetitionSchedule schedule, Waveform waveform) {
        return WaveTables.toTimedCsv(100, schedule.generateFrames(waveform, random));
    }

    private JsonNode predict(String model, String csv) {
        return api.predict(model, Map.of("imu", TestFiles.createFile("set.csv", csv.getBytes(UTF_8))));
    }
}
