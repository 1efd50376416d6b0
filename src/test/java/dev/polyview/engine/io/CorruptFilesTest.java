package dev.polyview.engine.io;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.TableFiles;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.ZipFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fuzz tests: a corrupt file must either be read or be rejected with a {@link BadInputException}. */
class CorruptFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "jsonl", "xlsx", "npy", "npz", "mat", "v73.mat"})
    void corruptTableThrowsOnlyBadInputException(String extension) throws IOException {
        assertMutationsThrowOnlyBadInputException("a." + extension, TableFiles.encode(extension), 150);
    }

    @ParameterizedTest
    @CsvSource({"a.mp4, libopenh264", "a.avi, mpeg4", "a.mkv, ffv1", "a.webm, libvpx", "a.ts, mpeg2video"})
    void corruptVideoThrowsOnlyBadInputException(String fileName, String codec) throws IOException {
        Path videoFile = VideoFixtures.writeVideo(
                directory.resolve(fileName), codec, VideoFixtures.createMovingTexture(0.2, 0), video -> {
                    video.setImageWidth(48);
                    video.setImageHeight(64);
                    video.setVideoBitrate(30_000);
                });
        assertMutationsThrowOnlyBadInputException(fileName, Files.readAllBytes(videoFile), 40);
    }

    @Test
    void corruptImageArchiveThrowsOnlyBadInputException() throws IOException {
        Map<String, byte[]> images = new TreeMap<>();
        IntStream.range(0, 3)
                .forEach(frameIndex -> images.put(
                        frameIndex + ".png",
                        VideoFixtures.encodeImage(
                                VideoFixtures.createMovingTexture(0.2, 0), new FrameSize(24, 32), frameIndex, false)));
        assertMutationsThrowOnlyBadInputException("a.zip", ZipFixtures.of(images), 100);
    }

    @Test
    void rejectsZipThatExceedsMaximumEntryCount() throws IOException {
        Map<String, byte[]> entries =
                IntStream.range(0, 70_000).boxed().collect(Collectors.toMap(Object::toString, _ -> new byte[0]));
        Path zip = Files.write(directory.resolve("many.zip"), ZipFixtures.of(entries));
        assertRejected(() -> BoundedZip.open(zip, 69_999), "maximum of 69,999 entries");
        try (BoundedZip archive = BoundedZip.open(zip, 70_000)) {
            assertThat(archive.fileEntries()).hasSize(70_000);
        }
    }

    /**
     * Extracts features from randomly truncated and mutated copies of {@code originalBytes}. The system property {@code
     * seed} varies the mutations, and {@code times} multiplies {@code trialCount}.
     */
    private void assertMutationsThrowOnlyBadInputException(String fileName, byte[] originalBytes, int trialCount)
            throws IOException {
        Random random = new Random(Integer.getInteger("seed", 0) + fileName.hashCode());
        int rejectedCount = 0;
        for (int trial = 0; trial < trialCount * Integer.getInteger("times", 1); trial++) {
            byte[] corruptBytes = Arrays.copyOf(
                    originalBytes, trial % 5 == 0 ? random.nextInt(originalBytes.length) : originalBytes.length);
            for (int remainingMutations = 1 + random.nextInt(4);
                    remainingMutations > 0 && corruptBytes.length > 0;
                    remainingMutations--) {
                // Half of the mutations target the start or the end of the file, where the headers are.
                int offset = Math.floorMod(
                        random.nextBoolean() ? random.nextInt(-300, 900) : random.nextInt(), corruptBytes.length);
                corruptBytes[offset] = (byte) (random.nextBoolean() ? random.nextInt() : 0x7f);
            }
            MediaFile file = VideoFixtures.toMediaFile(Files.write(directory.resolve(fileName), corruptBytes));
            Throwable thrown = catchThrowable(() ->
                    FeatureExtractor.extract(file, PersonAnnotations.NONE, TaskContext.of(new ParallelExecutor(1))));
            if (thrown != null && !(thrown instanceof BadInputException)) {
                throw new AssertionError("trial " + trial, thrown);
            }
            rejectedCount += thrown == null ? 0 : 1;
        }
        assertThat(rejectedCount).isPositive();
    }
}
