package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.getTimestamps;
import static dev.polyview.testsupport.TableFixtures.readCsv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.WaveTables;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TiedTimestampsTest {
    private static final double[][] FRAMES = WaveTables.generateWave(0, 260, 1);

    @ParameterizedTest
    @CsvSource({"time, 0, 0", "time, 0, 49", "timestamp, 1700000000, 17", "t, 0, 30", "logged, 1700000000, 5"})
    void wholeSecondsGiveTheTimesOfAFineClock(String columnName, long startSeconds, int firstSample) {
        Table table = readCsv(WaveTables.toCsv(columnName, index -> startSeconds + (firstSample + index) / 50, FRAMES));

        assertThat(table.columnNames()).containsExactly("x", "y", "z");
        assertThat(getTimestamps(table))
                .containsExactly(
                        IntStream.range(0, FRAMES.length)
                                .mapToDouble(index -> startSeconds + (firstSample + index) / 50.0)
                                .toArray(),
                        within(1e-5));
    }

    @Test
    void doesNotSpreadRowsOverAPause() {
        assertThat(TiedTimestamps.spread(new double[] {0, 0, 1, 1, 2, 2, 3, 60, 61, 61, 62, 62}))
                .containsExactly(0, 0.5, 1, 1.5, 2, 2.5, 3, 60.5, 61, 61.5, 62, 62.5);
    }

    @Test
    void spreadsAnOccasionalTie() {
        assertThat(TiedTimestamps.spread(new double[] {0, 2, 4, 4, 6, 8})).containsExactly(0, 2, 4, 5, 6, 8);
    }

    @Test
    void slowlyIncreasingTemperatureRemainsAFeature() {
        assertThat(readCsv(WaveTables.toCsv("T", index -> 25 + Math.floor(Math.sqrt(index) / 2) / 8, FRAMES))
                        .columnNames())
                .contains("T");
        assertThat(readCsv(WaveTables.toCsv("T", index -> 25 + index / 200, FRAMES))
                        .columnNames())
                .contains("T");
    }

    @ParameterizedTest
    @CsvSource({
        "0.0333, true, value of column 'landmark'",
        "1, true, value of column 'landmark'",
        "0.0333, false, landmark or sensor"
    })
    void rejectsARowForEachLandmark(double frameInterval, boolean hasId, String expectedCause) {
        StringBuilder csv = new StringBuilder(hasId ? "time,landmark,x,y\n" : "time,x,y\n");
        for (int frame = 0; frame < 30; frame++) {
            for (int landmark = 0; landmark < 6; landmark++) {
                csv.append(frame * frameInterval + "," + (hasId ? landmark + "," : "")
                        + Math.sin(2 * landmark + frame / 9.0) + "," + Math.cos(3 * landmark + frame / 9.0) + "\n");
            }
        }

        assertRejected(() -> readCsv(csv.toString()), expectedCause + "; pivot it");
    }

    @Test
    void sampleCounterWithinEachSecondIsNoLandmarkId() {
        String csv = WaveTables.toCsv("time,tick", index -> index / 50 + "," + index % 50, FRAMES);

        assertThat(getTimestamps(readCsv(csv))[75]).isCloseTo(1.5, within(1e-9));
    }
}
