package dev.polyview.engine.io.video;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.ViewKindDetector;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.ZipFixtures;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VideoReaderTest {
    private static final VideoFixtures.IntensityFunction MOVING_TEXTURE = VideoFixtures.createMovingTexture(0.2, 0);

    @TempDir
    Path directory;

    private final List<byte[]> images = new ArrayList<>();
    private final List<Double> timestamps = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "a.mp4, libopenh264",
        "a.mov, mpeg4",
        "a.avi, mpeg4",
        "a.avi, rawvideo",
        "a.mkv, ffv1",
        "a.webm, libvpx",
        "a.ts, mpeg2video",
        "a.wmv, wmv2",
        "a.flv, flv"
    })
    void readsEveryFrameScaledAndWithTimestamp(String fileName, String codec) throws IOException {
        readAllFrames(VideoFixtures.writeVideo(directory.resolve(fileName), codec, MOVING_TEXTURE, _ -> {}));

        assertThat(timestamps).hasSize(VideoFixtures.FRAME_COUNT).startsWith(0.0);
        assertThat(timestamps.get(30)).isCloseTo(1.2, within(1e-3));
        assertImageMatches(images.get(30), (x, y, _) -> MOVING_TEXTURE.evaluate(x, y, 1.2));
    }

    @ParameterizedTest
    @CsvSource({"a.mp4, libopenh264", "a.avi, mpeg4", "a.avi, rawvideo", "a.mkv, ffv1", "a.webm, libvpx"})
    void rejectsTruncatedFile(String fileName, String codec) throws IOException {
        Path file = VideoFixtures.writeVideo(directory.resolve(fileName), codec, MOVING_TEXTURE, _ -> {});
        assertRejectedWhenTruncated(file);
    }

    @Test
    void rejectsTruncatedFastStartMp4() throws IOException {
        assertRejectedWhenTruncated(VideoFixtures.writeVideo(
                directory.resolve("a.mp4"),
                "libopenh264",
                MOVING_TEXTURE,
                recorder -> recorder.setOption("movflags", "faststart")));
    }

    @Test
    void appliesDisplayMatrixRotation() throws IOException {
        readAllFrames(VideoFixtures.writeVideo(
                directory.resolve("a.mp4"), "libopenh264", (x, y, _) -> 40 + 120 * x + 60 * y, recorder -> {
                    recorder.setImageWidth(128);
                    recorder.setImageHeight(96);
                    recorder.setDisplayRotation(-90);
                }));

        assertImageMatches(images.getFirst(), (x, y, _) -> 40 + 120 * y + 60 * (1 - x));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sortsImagesNumericallyAndScalesDepthTo8Bits(boolean isDepth) throws IOException {
        Map<String, byte[]> entries =
                new HashMap<>(Map.of("clip/Thumbs.db", new byte[3], "clip/._cam2_1.png", new byte[3]));
        for (int frame : new int[] {8, 9, 10, 11, 13}) {
            entries.put(
                    "clip/cam2_" + frame + (isDepth ? ".pgm" : ".PNG"),
                    VideoFixtures.encodeImage(MOVING_TEXTURE, new FrameSize(96, 128), frame, isDepth));
        }
        readAllFrames(Files.write(directory.resolve("clip.zip"), ZipFixtures.of(entries)));
        assertThat(timestamps).containsExactly(0.0, 0.04, 0.08, 0.12, 0.2);
        assertImageMatches(images.get(2), (x, y, _) -> MOVING_TEXTURE.evaluate(x, y, 10));
    }

    @ParameterizedTest
    @CsvSource({"'(6, 64, 48)', false", "'(6, 64, 48, 1)', false", "'(64, 48, 40)', true"})
    void readsImageArrayAsVideo(String shape, boolean timeLast) throws IOException {
        int frameCount = timeLast ? 40 : 6;
        byte[] levels = new byte[frameCount * 64 * 48];
        for (int i = 0; i < levels.length; i++) {
            int pixel = timeLast ? i / frameCount : i % (64 * 48);
            levels[i] = (byte) MOVING_TEXTURE.evaluate(
                    (pixel % 48 + 0.5) / 48,
                    (Math.floorDiv(pixel, 48) + 0.5) / 64,
                    timeLast ? i % frameCount : Math.floorDiv(i, 64 * 48));
        }
        Path file = Files.write(directory.resolve("a.npy"), NpyFiles.encode(1, "'|u1'", false, shape, levels));
        assertThat(ViewKindDetector.detectKind(VideoFixtures.toMediaFile(file))).isEqualTo(ViewKind.VIDEO);
        readAllFrames(file);
        assertThat(images).hasSize(frameCount);
        assertImageMatches(images.get(3), (x, y, _) -> MOVING_TEXTURE.evaluate(x, y, 3));
    }

    @Test
    void rejectsOversizedFrameSizeInHeader() throws IOException {
        Path file = VideoFixtures.writeY4m(
                directory.resolve("a.y4m"), new FrameSize(10_000, 10_000), 25, List.of(new byte[100]));
        assertThatThrownBy(() -> readAllFrames(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("exceeds the maximum");
    }

    @Test
    void decimatesHighFrameRateVideo() throws IOException {
        readAllFrames(VideoFixtures.writeVideo(
                directory.resolve("a.mp4"), "libopenh264", MOVING_TEXTURE, recorder -> recorder.setFrameRate(60)));

        assertThat(timestamps).hasSize(VideoFixtures.FRAME_COUNT / 2);
        assertThat(timestamps.get(3)).isCloseTo(0.1, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ffconcat version 1.0\nfile a.mp4\n",
                "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.mp4\n#EXT-X-ENDLIST\n",
                "x,y\n1,2\n"
            })
    void rejectsPlaylistsAndOtherTextFiles(String text) throws IOException {
        VideoFixtures.writeVideo(directory.resolve("a.mp4"), "libopenh264", MOVING_TEXTURE, _ -> {});
        Path playlist = Files.writeString(directory.resolve("list.m3u8"), text);

        assertThatThrownBy(() -> readAllFrames(playlist))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not a video");
    }

    private void assertRejectedWhenTruncated(Path file) throws IOException {
        byte[] completeFile = Files.readAllBytes(file);
        for (double fraction : new double[] {0.02, 0.5, 0.8}) {
            Files.write(file, Arrays.copyOf(completeFile, (int) (fraction * completeFile.length)));
            assertThatThrownBy(() -> readAllFrames(file))
                    .as("truncated to fraction %s", fraction)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("truncated");
        }
    }

    private void readAllFrames(Path file) {
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(file))) {
            while (video.readNextFrame()) {
                images.add(video.toGrayPlane(new FrameSize(48, 64)));
                timestamps.add(video.seconds());
            }
        }
    }

    private static void assertImageMatches(byte[] image, VideoFixtures.IntensityFunction expected) {
        double meanAbsoluteError = IntStream.range(0, image.length)
                .mapToDouble(i -> Math.abs((image[i] & 0xff)
                        - expected.evaluate((i % 48 + 0.5) / 48, (Math.floorDiv(i, 48) + 0.5) / 64, 0)))
                .average()
                .orElseThrow();
        assertThat(meanAbsoluteError).isLessThan(3);
    }

    @Test
    void removesTheDitherPatternOfAGif() throws IOException {
        FrameSize size = new FrameSize(64, 48);
        BufferedImage image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_INT_RGB);
        for (int pixel = 0; pixel < size.pixelCount(); pixel++) {
            int x = pixel % size.width();
            int y = pixel / size.width();
            image.setRGB(x, y, (x + y) % 2 == 0 ? 0xa06060 : 0x60a0a0);
        }
        Path file = TestFiles.createDirectory().resolve("dithered.gif");
        ImageIO.write(image, "gif", file.toFile());

        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(file))) {
            assertThat(video.readNextFrame()).isTrue();
            int center = size.pixelCount() / 2 + size.width() / 2;
            assertThat(video.toYuvPlanes(size))
                    .hasSize(3)
                    .allSatisfy(plane -> assertThat(List.of(plane[center] & 0xff, plane[center + 1] & 0xff))
                            .allMatch(level -> Math.abs(level - 128) <= 3));
        }
    }
}
