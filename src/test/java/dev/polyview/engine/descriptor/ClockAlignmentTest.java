package dev.polyview.engine.descriptor;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.readCsv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.WaveTables;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockAlignmentTest {
    private static final long UNIX_SECONDS = 1_700_000_000;

    @ParameterizedTest
    @CsvSource({
        "unix, 0, unix, 19, 19",
        "unix, 0, unix, 21, 21",
        "unix, 0, unix, 3600, 3600",
        "date, 0, date, 600, 600",
        "time of day, 0, time of day, 21, 21",
        // A date may be in another time zone.
        "unix, 0, date, 3602, 2",
        "date, 0, date, 7200, 0",
        // These clocks have different origins.
        "elapsed, 0, unix, 21, 0",
        "elapsed, 0, elapsed, 5000, 0",
        "time of day, 0, unix, 21, 0"
    })
    void onlyClocksWithDifferentOriginsStartTogether(
            String firstClock, int firstStart, String secondClock, int secondStart, double expectedDelay) {
        Clip first = Clip.ofRecording(readFeatures(firstClock, firstStart));
        Clip second = Clip.ofRecording(readFeatures(secondClock, secondStart));

        ClockAlignment alignment = new ClockAlignment(List.of(second, first));

        assertThat(alignment.getDelaySeconds(first)).isZero();
        assertThat(alignment.getDelaySeconds(second)).isCloseTo(expectedDelay, within(1e-5));
    }

    @Test
    void offsetMaySeparateTwoElapsedClocks() {
        Clip first = Clip.ofRecording(readFeatures("elapsed", 0));
        Clip second = new Clip(first.features(), new TimeRange(null, null, 25.0, null));

        assertRejected(
                () -> ClockAlignment.requireOverlap(Map.of("wrist", first, "ankle", second)),
                "[ankle] starts 5.000 s after [wrist] ends");
    }

    /** Returns a recording of 20 seconds. */
    private static FrameFeatures readFeatures(String clock, int startSeconds) {
        return FeatureExtractor.extract(readCsv(WaveTables.toCsv(
                "time (s)",
                index -> {
                    Instant time = Instant.ofEpochSecond(UNIX_SECONDS + startSeconds + index);
                    return switch (clock) {
                        case "unix" -> time.getEpochSecond();
                        case "date" -> time.toString().replace("Z", "");
                        case "time of day" -> time.toString().substring(11, 19);
                        default -> startSeconds + index;
                    };
                },
                WaveTables.generateNoise(21, 1))));
    }
}
