package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.getTimestamps;
import static dev.polyview.testsupport.TableFixtures.readCsv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.TableFixtures;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimestampColumnTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            time,            0.5,                 0.52,                0.5
            t,               500,                 520,                 0.5
            Time (s),        0.5,                 0.52,                0.5
            time_ms,         500,                 520,                 0.5
            timeMs,          500,                 520,                 0.5
            Time [µs],       500000,              520000,              0.5
            millis,          500,                 520,                 0.5
            seconds_elapsed, 0.5,                 0.52,                0.5
            SampleTimeFine,  500000,              520000,              0.5
            timestamp,       1700000000,          1700000000.02,       1700000000
            timestamp,       1700000000000,       1700000000020,       1700000000
            timestamp,       1700000000000000,    1700000000020000,    1700000000
            timestamp,       1700000000000,       1700020000000,       1700
            received,        1700000000000000000, 1700000000020000000, 1700000000
            datetime,        2023-11-14T22:13:20Z,      2023-11-14T23:13:20.02+01:00, 1700000000
            when,            2023-11-14 22:13:20,       2023-11-14 22:13:20.020,      1700000000
            time,            10:00:00.000,        10:00:00.020,        36000
            time,            01:00.5,             01:00.52,            60.5
            """)
    void convertsTimestampsToSeconds(
            String columnName, String firstTimestamp, String secondTimestamp, double expectedStartSeconds) {
        Table table = readCsv("x," + columnName + "\n7," + firstTimestamp + "\n3," + secondTimestamp + "\n");
        assertThat(table.columnNames()).containsExactly("x");
        assertThat(table.timestamps().isInSeconds()).isTrue();
        assertThat(getTimestamps(table))
                .containsExactly(new double[] {expectedStartSeconds, expectedStartSeconds + 0.02}, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"frame", "frame_id", "Frame #", "index", "sample", "Unnamed: 0", "''", "time"})
    void readsCounterColumnAsFrameNumbers(String columnName) {
        Table table = readCsv(columnName + ",x\n4,7\n5,3\n7,5\n");
        assertThat(table.columnNames()).containsExactly("x");
        assertThat(table.timestamps().isInSeconds()).isFalse();
        assertThat(getTimestamps(table)).containsExactly(4, 5, 7);
    }

    @Test
    void treatsIndexColumnWithLargeStepsAsFeature() {
        assertThat(readCsv("thumb,index\n5,110\n3,180\n4,320\n").columnNames()).containsExactly("thumb", "index");
    }

    @Test
    void removesAllTimestampColumnsAndPrefersSeconds() {
        Table table =
                readCsv("frame,date,time,x\n1,01.03.2024,0:00:01,7\n2,01.03.2024,0:00:01,3\n3,01.03.2024,0:00:02,5\n");
        assertThat(table.columnNames()).containsExactly("x");
        assertThat(getTimestamps(table)).containsExactly(1, 1.5, 2);
    }

    @Test
    void readsTimeUnitFromUnitRow() {
        assertThat(getTimestamps(readCsv("time,x\nms,g\n0,7\n1,3\n"))).containsExactly(0, 0.001);
    }

    @Test
    void treatsAmbiguousNamesWithoutTimestampValuesAsFeatures() {
        Table table = readCsv("t,index,stride_time,%\n21.5,0.1,1.1,1\n21.1,0.2,0.9,2\n21.3,0.4,1.0,3\n");
        assertThat(table.columnNames()).containsExactly("t", "index", "stride_time", "%");
        assertThat(getTimestamps(table)).containsExactly(0, 1, 2);
    }

    @Test
    void reversesRowsWithDescendingTimestamps() {
        Table table = readCsv("time,x\n0.3,7\n0.2,3\n0.1,5\n");
        assertThat(getTimestamps(table)).containsExactly(0.1, 0.2, 0.3);
        assertThat(table.values().data).containsExactly(5, 3, 7);
    }

    @Test
    void omitsEmptyRowFromTimestamps() {
        assertThat(getTimestamps(readCsv("time,x\n0.1,7\n,\n0.3,5\n"))).containsExactly(0.1, 0.3);
    }

    @Test
    void rejectsInvalidTimestampsWithLocation() {
        assertRejected(
                () -> readCsv("time,x\n0.1,7\n\n0.3,3\n0.2,5\n"),
                "line 5, column 'time': the timestamp decreases from 0.3 to 0.2");
        assertRejected(() -> readCsv("time,x\n0.1,7\n,3\n0.2,5\n"), "line 3, column 'time': the timestamp is missing");
        assertRejected(() -> readCsv("frame,x\n1,7\n2,3\n2,5\n"), "line 4, column 'frame': duplicate frame number 2");
        assertRejected(() -> readCsv("time,x\n13/13/2024 10:00:00,7\n"), "not in a supported timestamp format");
    }

    @Test
    void detectsUniformUnnamedFirstColumnAsTimestamps() {
        Table numberedTable = readTableWithFirstColumn(20, frameIndex -> frameIndex + 1);
        assertThat(numberedTable.values().numCols).isEqualTo(1);
        assertThat(numberedTable.timestamps().isInSeconds()).isFalse();
        assertThat(readTableWithFirstColumn(20, frameIndex -> frameIndex / 30f)
                        .timestamps()
                        .getTimestamp(15))
                .isEqualTo(0.5);
    }

    @Property(tries = 50, seed = "1")
    void detectsTimestampsDespiteJitterAndDroppedFrames(
            @ForAll @IntRange(min = 40, max = 500) int frameCount, @ForAll long seed) {
        Random random = new Random(seed);
        Table table = readTableWithFirstColumn(
                frameCount, frameIndex -> 20 * (frameIndex + frameIndex / 30) + random.nextDouble(2));
        assertThat(table.values().numCols).isEqualTo(1);
        assertThat(table.timestamps().getTimestamp(25)).isCloseTo(0.5, within(0.002));
    }

    @Property(tries = 50, seed = "1")
    void treatsSmoothMonotonicMotionAsFeature(@ForAll @IntRange(min = 8, max = 500) int frameCount) {
        List<IntToDoubleFunction> motions = List.of(
                frameIndex -> Math.sin(0.3 * frameIndex / frameCount),
                frameIndex -> 0.04 * frameIndex + 0.01 * Math.sin(0.4 * frameIndex),
                frameIndex -> Math.pow(1 + (double) frameIndex / frameCount, 2));
        assertThat(motions)
                .allSatisfy(motion -> assertThat(
                                readTableWithFirstColumn(frameCount, motion).values().numCols)
                        .isEqualTo(2));
    }

    private static Table readTableWithFirstColumn(int frameCount, IntToDoubleFunction firstColumn) {
        double[][] values = new double[frameCount][];
        Arrays.setAll(values, frameIndex -> new double[] {firstColumn.applyAsDouble(frameIndex), frameIndex % 3});
        return TableFixtures.readNpy(NpyFiles.encode(values));
    }
}
