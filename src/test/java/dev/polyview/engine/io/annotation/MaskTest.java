package dev.polyview.engine.io.annotation;

import static dev.polyview.testsupport.MaskFixtures.HEIGHT;
import static dev.polyview.testsupport.MaskFixtures.WIDTH;
import static dev.polyview.testsupport.VideoFixtures.FRAME_COUNT;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.array.LazyArray;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.testsupport.MaskFixtures;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;

class MaskTest {
    private static final VideoFixtures.IntensityFunction MOVING_TEXTURE = VideoFixtures.createMovingTexture(0.2, 0);
    private static Path video;

    @TempDir
    Path directory;

    @BeforeAll
    static void writeVideo(@TempDir Path sharedDirectory) throws IOException {
        video = VideoFixtures.writeVideo(sharedDirectory.resolve("clip.mkv"), "ffv1", MOVING_TEXTURE, _ -> {});
    }

    @ParameterizedTest
    @CsvSource({"b1, 1, true, false", "u1, 255, false, false", "f4, 1, true, true", "f4, 255, false, true"})
    void readsArrayOfAnyDtypeAndAxisOrder(String dtype, int foregroundValue, boolean timeFirst, boolean fortranOrder)
            throws IOException {
        assertMasksMatch(
                video,
                MaskFixtures.writeNpy(
                        directory.resolve("m.npy"), dtype, foregroundValue, timeFirst, fortranOrder, FRAME_COUNT),
                FRAME_COUNT,
                1);
    }

    @ParameterizedTest
    @CsvSource({"m.mkv, ffv1, 1", "m.mkv, ffv1, 2", "m.avi, mpeg4, 1"})
    void readsLossyOrLargerMaskVideoRegardlessOfFrameRate(String fileName, String codec, int scale) throws IOException {
        assertMasksMatch(video, MaskFixtures.writeVideo(directory.resolve(fileName), codec, scale, 60), FRAME_COUNT, 1);
    }

    @Test
    void alignsMasksWithDecimatedFrames() throws IOException {
        Path highFrameRateVideo = VideoFixtures.writeVideo(
                directory.resolve("fast.mkv"), "ffv1", MOVING_TEXTURE, recorder -> recorder.setFrameRate(50));

        assertMasksMatch(
                highFrameRateVideo,
                MaskFixtures.writeVideo(directory.resolve("m.mkv"), "ffv1", 1, 25),
                FRAME_COUNT / 2,
                2);
        assertMasksMatch(
                highFrameRateVideo,
                MaskFixtures.writeMat(directory.resolve("m.mat"), "m", MaskFixtures.createMatrix(21)),
                11,
                2);
    }

    @Test
    void downsamplesMaskToRequestedSize() throws IOException {
        MaskFile mask = MaskFixtures.writeMat(directory.resolve("m.mat"), "m", MaskFixtures.createMatrix(1));
        List<boolean[]> maskFrames = readMasks(video, mask, HEIGHT / 2);
        assertThat(maskFrames).hasSize(1);
        for (int i = 0; i < 48 * 64; i++) {
            assertThat(maskFrames.getFirst()[i]).isEqualTo(MaskFixtures.isPerson(i % 48 * 2, i / 48 * 2, 0));
        }
    }

    @Test
    void selectsThresholdFromValueRange() {
        assertThat(findForegroundIndices(0, 0.4, 0.6, 2, Double.NaN)).containsExactly(2, 3);
        assertThat(findForegroundIndices(3, 127, 128, 1, 255)).containsExactly(2, 4);
    }

    @Test
    void selectsStructFieldByPathOrUnambiguousName() throws IOException {
        Array struct = Mat5.newStruct()
                .set(
                        "raw",
                        Mat5.newStruct()
                                .set("walk", MaskFixtures.createMatrix(3))
                                .set("run", MaskFixtures.createMatrix(4)))
                .set("clean", Mat5.newStruct().set("walk", MaskFixtures.createMatrix(5)))
                .set("rate", Mat5.newScalar(25));
        Path file = MaskFixtures.writeMat(directory.resolve("m.mat"), "all", struct)
                .file()
                .path();

        assertMasksMatch(video, MaskFile.of(file, "M.MAT#run", "clip.mkv"), 4, 1);
        assertMasksMatch(video, MaskFile.of(file, "m.mat#all.clean.walk", "clip.mkv"), 5, 1);
        assertRejected(MaskFile.of(file, "m.mat#walk", "clip.mkv"), "NAME is one of 'all.raw.walk', 'all.clean.walk'");
        assertRejected(MaskFile.of(file, "m.mat#rate", "clip.mkv"), "no array of three axes is named 'rate'");
        assertRejected(MaskFixtures.toMaskFile(file), "one of 'all.raw.walk', 'all.raw.run', 'all.clean.walk'");
        assertMasksMatch(video, MaskFile.of(file, "m.mat", "clips/run.mkv"), 4, 1);
    }

    @Test
    void cachesMatlabFileByContentHash() throws IOException {
        Path file = MaskFixtures.writeMat(directory.resolve("m.mat"), "m", MaskFixtures.createMatrix(3))
                .file()
                .path();

        assertThat(MaskArrayCache.read(VideoFixtures.toMediaFile(Files.copy(file, directory.resolve("copy.mat")))))
                .isSameAs(MaskArrayCache.read(VideoFixtures.toMediaFile(file)));
        assertMasksMatch(video, MaskFixtures.writeMat(file, "m", MaskFixtures.createMatrix(6)), 6, 1);
    }

    @Test
    void rejectsMaskWithMismatchedShape() throws IOException {
        Path squareVideo = VideoFixtures.writeVideo(
                directory.resolve("square.mkv"), "ffv1", MOVING_TEXTURE, recorder -> recorder.setImageHeight(WIDTH));

        assertRejected(
                MaskFixtures.toMaskFile(squareVideo),
                "mask 'square.mkv': frame size 96 x 96 does not match the aspect ratio");
        assertRejected(writeZeroArray("(2, 96, 128)", 2 * WIDTH * HEIGHT), "[frames, 128, 96] or [128, 96, frames]");
        assertRejected(writeZeroArray("(128, 96)", WIDTH * HEIGHT), "three axes");
        assertRejected(writeZeroArray("(0, 128, 96)", 0), "non-zero length");
    }

    @ParameterizedTest
    @ValueSource(strings = {"m.npy", "m.mat", "m.mkv"})
    void rejectsEmptyTruncatedOrMisnamedFile(String fileName) throws IOException {
        Path file = directory.resolve(fileName);
        MaskFile mask = switch (fileName) {
            case "m.npy" -> MaskFixtures.writeNpy(file, "u1", 1, true, false, FRAME_COUNT);
            case "m.mat" -> MaskFixtures.writeMat(file, "m", MaskFixtures.createMatrix(FRAME_COUNT));
            default -> MaskFixtures.writeVideo(file, "ffv1", 1, 25);
        };
        byte[] completeFile = Files.readAllBytes(file);

        assertRejected(
                MaskFile.of(file, fileName.equals("m.npy") ? "m.avi" : "m.npy", "clip.mkv"),
                "as its extension indicates");
        Files.write(file, Arrays.copyOf(completeFile, completeFile.length / 2));
        assertRejected(mask, "truncated");
        Files.writeString(file, "frame,x,y");
        assertRejected(mask, "is text");
        Files.write(file, new byte[0]);
        assertRejected(mask, "is empty");
    }

    @Test
    void rejectsInvalidMatlabFiles() throws IOException {
        Path file = directory.resolve("m.mat");
        Array nested = MaskFixtures.createMatrix(2);
        for (int depth = 0; depth < 40; depth++) {
            nested = Mat5.newStruct().set("inner", nested);
        }

        assertRejected(MaskFixtures.writeMat(file, "m", nested), "structs and cells exceeds the maximum of 32");
        assertRejected(MaskFixtures.writeMat(file, "m", Mat5.newScalar(1)), "no array of three axes");
        assertRejected(
                MaskFixtures.toMaskFile(Files.writeString(file, "MATLAB 7.3 MAT-file, Platform: GLNXA64")),
                "truncated or corrupt");
    }

    @ParameterizedTest
    @CsvSource({"1, a cell", "9, an array of bytes"})
    void rejectsOversizedDeclaredArrayBeforeAllocation(int matlabClass, String description) throws IOException {
        ByteBuffer file = ByteBuffer.allocate(192).order(ByteOrder.LITTLE_ENDIAN);
        file.put("MATLAB 5.0 MAT-file".getBytes(US_ASCII)).position(124).put(new byte[] {0, 1, 'I', 'M'});
        // MAT 5 elements, each tagged with a type and a length: matrix, flags, dimensions, empty name and values.
        IntStream.of(14, 56, 6, 8, matlabClass, 0, 5, 12, 1000, 1000, 2000, 0, 1, 0, 2, 2_000_000_000)
                .forEach(file::putInt);

        assertRejected(
                MaskFixtures.toMaskFile(Files.write(directory.resolve(description + ".mat"), file.array())),
                "uncompressed size exceeds the maximum");
    }

    private static int[] findForegroundIndices(double... values) {
        List<Long> shape = List.of(1L, 1L, (long) values.length);
        return MaskArray.of(new LazyArray(
                        "", shape, false, false, () -> DoubleStream.of(values).iterator()::nextDouble))
                .foreground()
                .stream()
                .toArray();
    }

    private MaskFile writeZeroArray(String shape, int valueCount) throws IOException {
        return MaskFixtures.toMaskFile(Files.write(
                directory.resolve("z.npy"), NpyFiles.encode(1, "'|u1'", false, shape, new byte[valueCount])));
    }

    private static List<boolean[]> readMasks(Path videoFile, MaskFile mask) {
        return readMasks(videoFile, mask, HEIGHT);
    }

    private static List<boolean[]> readMasks(Path videoFile, MaskFile mask, int maxLongerSide) {
        List<boolean[]> maskFrames = new ArrayList<>();
        try (VideoReader videoReader = VideoReader.open(VideoFixtures.toMediaFile(videoFile));
                MaskReader maskReader = new MaskReader(mask, videoReader.storedSize())) {
            FrameSize size = videoReader.displaySize().limitLongerSide(maxLongerSide);
            boolean[] foreground = new boolean[size.pixelCount()];
            while (videoReader.readNextFrame() && maskReader.read(videoReader.frameIndex(), size, foreground)) {
                maskFrames.add(foreground.clone());
            }
        }
        return maskFrames;
    }

    private static void assertMasksMatch(Path videoFile, MaskFile mask, int expectedFrameCount, int frameStride) {
        List<boolean[]> maskFrames = readMasks(videoFile, mask);
        assertThat(maskFrames).hasSize(expectedFrameCount);
        for (int frame = 0; frame < expectedFrameCount; frame++) {
            boolean[] expected = new boolean[WIDTH * HEIGHT];
            for (int i = 0; i < expected.length; i++) {
                expected[i] = MaskFixtures.isPerson(i % WIDTH, i / WIDTH, frame * frameStride);
            }
            assertThat(Arrays.mismatch(maskFrames.get(frame), expected))
                    .as("frame %d", frame)
                    .isEqualTo(-1);
        }
    }

    private static void assertRejected(MaskFile mask, String expectedMessage) {
        assertThatThrownBy(() -> readMasks(video, mask))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("mask '")
                .hasMessageContaining(expectedMessage);
    }
}
