package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.encodeJson;
import static dev.polyview.testsupport.TableFixtures.readJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.FrameLabels;
import dev.polyview.engine.io.annotation.FrameLabels.Run;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.TableFiles;
import dev.polyview.testsupport.TableFixtures;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.ZipFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;

class TableFormatsTest {
    @ParameterizedTest
    @CsvSource({
        "csv, true",
        "json, true",
        "jsonl, true",
        "xlsx, true",
        "npz, true",
        "npy, false",
        "mat, false",
        "v73.mat, false"
    })
    void readsSameValuesFromEveryFormat(String extension, boolean hasTimestamps) throws IOException {
        Table table = TableFixtures.readTable("a." + extension, TableFiles.encode(extension));
        assertThat(table.values().get2DData()).isDeepEqualTo(TableFiles.VALUES);
        assertThat(table.timestamps().isInSeconds()).isEqualTo(hasTimestamps);
        assertThat(table.timestamps().getTimestamp(29) - table.timestamps().getTimestamp(0))
                .isCloseTo(hasTimestamps ? 0.58 : 29, within(1e-5));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[[1, 2], [4, null]]",
                "[[[1, 2]], [[4, NaN]]]",
                "{'x': [1, 4], 'y': [2, null], 'device': 'left'}",
                "{'x': {'0': 1, '1': 4}, 'y': {'0': 2, '1': null}}",
                "{'columns': ['x', 'y'], 'index': [0, 1], 'data': [[1, 2], [4, null]]}",
                "{'rate': 50, 'about': {'by': [1]}, 'samples': [{'x': '1', 'y': 2}, {'x': 4}]}",
                "{'0': {'x': 1, 'y': 2}, '1': {'x': 4, 'y': null}}"
            })
    void readsEverySupportedJsonLayout(String json) {
        assertThat(readJson(json).values().data).containsExactly(1, 2, 4, Double.NaN);
    }

    @Test
    void rejectsInvalidJsonTables() {
        assertRejected(() -> readJson("[[1, 2], [3]]"), "frame 2 has 1 values");
        assertRejected(() -> readJson("[[1, 2], [3, 'a']]"), "'a' is not a number");
        assertRejected(
                () -> readJson("{'left': [[1]], 'right': [[2]]}"), "'left', 'right' are all candidates for the frames");
        assertRejected(() -> readJson("[{'x': 'about 2'}, {'x': 3}]"), "frame 1, 'x': 'about 2' is not a number");
        assertRejected(() -> readJson("[[1, 2]"), "truncated");
        assertRejected(() -> readJson("[".repeat(100_000)), "truncated or is not valid JSON");
    }

    @Test
    void selectsTallestOpenPosePersonAndMarksMissingJointsAndFrames() {
        String tallPerson =
                "{'person_id': [-1], 'pose_keypoints_2d': [5,10,0.9, 5,90,0.9, 0,0,0, 6,50,0.8, 7,60,0.7], 'face_keypoints_2d': []}";
        String shortPerson = "{'pose_keypoints_2d': [50,40,1, 50,60,1, 51,45,1, 52,50,1, 53,55,1]}";
        Map<String, byte[]> frames = new HashMap<>();
        List.of(shortPerson + "," + tallPerson, "", tallPerson + "," + shortPerson)
                .forEach(people -> frames.put(
                        "recording2_%012d_keypoints.json".formatted(frames.size()),
                        encodeJson("{'version': 1.3, 'people': [" + people + "]}")));
        Table table = TableFixtures.readTable("poses.zip", ZipFixtures.of(frames));
        double[] expectedPose = {5, 10, 5, 90, Double.NaN, Double.NaN, 6, 50, 7, 60};
        assertThat(table.columnNames()).startsWith("pose_0_x", "pose_0_y", "pose_1_x");
        assertThat(table.values().get2DData()[0]).containsExactly(expectedPose);
        assertThat(table.values().get2DData()[1]).containsOnly(Double.NaN);
        assertThat(table.values().get2DData()[2]).containsExactly(expectedPose);
    }

    @Test
    void marksMediaPipeJointsWithLowVisibilityAsMissing() {
        String visibleJoints = "{'x': 0.5, 'y': 0.25, 'z': 0, 'visibility': 0.9},".repeat(5);
        Table table = readJson("[{'timestamp_ms': 0, 'landmarks': null}, {'timestamp_ms': 40, 'landmarks': ["
                + visibleJoints + "{'x': 0.5, 'y': 1.7, 'z': 0, 'visibility': 0.002}]}]");
        assertThat(TableFixtures.getTimestamps(table)).containsExactly(0, 0.04);
        assertThat(table.values().get2DData()[0]).containsOnly(Double.NaN);
        assertThat(table.values().get2DData()[1])
                .hasSize(18)
                .startsWith(0.5, 0.25, 0)
                .endsWith(0, Double.NaN, Double.NaN, Double.NaN);
    }

    @Test
    void preservesZeroValuesOfThreeAxisSensor() {
        assertThat(TableFixtures.readCsv("gyro_x,gyro_y,gyro_z\n0,0,0\n1,2,3").values().data)
                .containsExactly(0, 0, 0, 1, 2, 3);
    }

    @Test
    void combinesTwoRowHeaderIntoColumnNames() {
        assertThat(TableFixtures.readCsv("nose,,wrist,\nx,y,x,y\n1.5,2,3,4\n0.5,2,3,5")
                        .columnNames())
                .containsExactly("nose x", "nose y", "wrist x", "wrist y");
    }

    @Test
    void requiresEntryNameWhenFileHasSeveralSheetsOrArrays() throws IOException {
        byte[] xlsxBytes = TableFiles.encodeWorkbook(workbook ->
                List.of("left", "right").forEach(name -> TableFiles.fillWorksheet(workbook.newWorksheet(name))));
        assertRejected(() -> TableFixtures.readTable("a.xlsx", xlsxBytes), "NAME is one of 'left', 'right'");
        assertThat(TableFixtures.readTable("a.xlsx#right", xlsxBytes).columnNames())
                .containsExactly("x", "y");
        byte[] npzBytes = ZipFixtures.of(new TreeMap<>(
                Map.of("a.npy", NpyFiles.encode(new double[3][2]), "b.npy", NpyFiles.encode(new double[3][4]))));
        assertRejected(() -> TableFixtures.readTable("a.npz", npzBytes), "NAME is one of 'a', 'b'");
        assertThat(TableFixtures.readTable("a.npz#b", npzBytes).values().numCols)
                .isEqualTo(4);
    }

    @Test
    void readsSmallMatFileWhileLargeMatFileIsOpen(@TempDir Path directory) throws IOException {
        Path largeFile = directory.resolve("large.mat");
        Mat5.writeToFile(Mat5.newMatFile().addArray("zeros", Mat5.newMatrix(2000, 1000)), largeFile.toFile());
        byte[] smallFileBytes = TableFiles.encode("mat");

        Table smallTable = ArrayFile.withOpenFile(VideoFixtures.toMediaFile(largeFile), arrayFile -> {
            assertThat(arrayFile.arrays().getFirst().shape()).containsExactly(2000L, 1000L);
            return CompletableFuture.supplyAsync(() -> TableFixtures.readTable("small.mat", smallFileBytes))
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
        });

        assertThat(smallTable.values().get2DData()).isDeepEqualTo(TableFiles.VALUES);
    }

    @Test
    void detectsSmoothestAxisAsTimeOrRequiresTimeOption() {
        Random random = new Random(1);
        byte[] noise = new byte[6 * 3 * 40];
        random.nextBytes(noise);
        byte[] smooth = new byte[noise.length];
        IntStream.range(0, smooth.length).forEach(i -> smooth[i] = (byte) (noise[i / 40] / 2 + i % 40));
        assertThat(TableFixtures.readNpy(NpyFiles.encode(1, "'|i1'", false, "(6, 3, 40)", smooth))
                        .values()
                        .numRows)
                .isEqualTo(40);
        byte[] ambiguousArray = NpyFiles.encode(1, "'|i1'", false, "(6, 3, 40)", noise);
        assertRejected(() -> TableFixtures.readNpy(ambiguousArray), "#time=last");
        assertThat(TableFixtures.readTable("a.npy#time=last", ambiguousArray)
                        .values()
                        .get(7, 4))
                .isEqualTo(noise[4 * 40 + 7]);
        assertThat(TableFixtures.readTable("a.npy#time=1", ambiguousArray).values().numRows)
                .isEqualTo(6);
        assertRejected(() -> TableFixtures.readTable("a.npy#time=4", ambiguousArray), "from 1 to 3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            31.12.2024 23:59:59,75   | 01.01.2025 00:00:00,25
            03/04/2024 23:59:59.75   | 03/05/2024 00:00:00.25
            03/04/24 23:59:59.75     | 04/04/24 00:00:00.25
            3/4/2024 11:59:59.75 AM  | 3/4/2024 12:00:00.25 PM
            04-Mar-2024 10:00:00.250 | 04-Mar-2024 10:00:00.750
            Mar 4, 2024 10:00:00.25  | Mar 4, 2024 10:00:00.75
            23:59:59.75              | 00:00:00.25
            45365.5                  | 45365.500005787037
            10:00:00:250             | 10:00:00:750
            """)
    void computesIntervalInEveryTimestampFormatIncludingAcrossMidnight(String firstTimestamp, String secondTimestamp) {
        double[] times = TableFixtures.getTimestamps(
                TableFixtures.readCsv("time;x\n" + firstTimestamp + ";1\n" + secondTimestamp + ";2\n"));
        assertThat(times[1] - times[0]).isCloseTo(0.5, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"0 0 3 3 3 7", "0\n0\n3\n3\n3\n7\n", "0,0,3,3,3,7,", "x;Label\n1;0\n2;0.0\n3;3\n4;3\n5;3\n6;7"})
    void groupsFrameLabelsIntoRuns(String text) {
        assertThat(readLabels(text).runs()).containsExactly(new Run("0", 0, 2), new Run("3", 2, 5), new Run("7", 5, 6));
    }

    @Test
    void normalizesLabelsInScientificNotationToIntegers() {
        assertThat(readLabels("0.000000000000000000e+00\n3.000000000000000000e+00\n1.200000000000000000e+01\n")
                        .runs())
                .containsExactly(new Run("0", 0, 1), new Run("3", 1, 2), new Run("12", 2, 3));
    }

    @Test
    void preservesSpacesInLabelsAndReadsBlankLinesAsUnlabeled() {
        assertThat(readLabels("sit down\nsit down\n\nstand up\n").runs())
                .containsExactly(new Run("sit down", 0, 2), new Run("", 2, 3), new Run("stand up", 3, 4));
        assertThat(readLabels("\n\nwave\nwave\n").runs()).containsExactly(new Run("", 0, 2), new Run("wave", 2, 4));
    }

    @Test
    void rejectsAmbiguousDecimalCommaInJsonString() {
        assertRejected(() -> readJson("[{'x': '1,234'}, {'x': '987'}]"), "'1,234' is ambiguous");
        assertThat(readJson("[{'x': '1,234'}, {'x': '0,5'}]").values().data).containsExactly(1.234, 0.5);
    }

    private static FrameLabels readLabels(String text) {
        return TableFixtures.withTempFile(
                text.getBytes(UTF_8), file -> FrameLabels.read(MediaFile.of(file, "truth.txt")));
    }
}
