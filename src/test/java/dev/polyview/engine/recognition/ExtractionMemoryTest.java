package dev.polyview.engine.recognition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.TableFiles;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtractionMemoryTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(1));

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "jsonl", "xlsx", "npy", "npz", "mat"})
    void coversTheValuesOfATable(String extension) throws IOException {
        MediaFile file =
                MediaFile.of(TestFiles.createFile("table", TableFiles.encode(extension)), "table." + extension);

        long cellCount = (long) TableFiles.VALUES.length * TableFiles.VALUES[0].length;
        assertThat(ExtractionMemory.of(file, PersonAnnotations.NONE).heapBytes())
                .isBetween(3 * Double.BYTES * cellCount, 100_000L);
    }

    /** Matroska has no frame count in its header. */
    @ParameterizedTest
    @ValueSource(strings = {"mp4", "mkv", "ts"})
    void matchesTheFeaturesOfAVideo(String extension) throws IOException {
        MediaFile file = VideoFixtures.toMediaFile(VideoFixtures.writeVideo(
                TestFiles.createDirectory().resolve("video." + extension),
                "mpeg4",
                VideoFixtures.createMovingTexture(1, 0),
                _ -> {}));

        ExtractionMemory estimate = ExtractionMemory.of(file, PersonAnnotations.NONE);

        long featureBytes =
                FeatureExtractor.extract(file, PersonAnnotations.NONE, CONTEXT).bytes().length;
        assertThat(estimate.featureBytes()).isCloseTo(featureBytes, withPercentage(10));
        assertThat(estimate.nativeBytes()).isPositive();
    }

    @Test
    void combinesAllFeaturesWithTheLargestConcurrentFiles() {
        List<ExtractionMemory> files = List.of(
                new ExtractionMemory(1, 10, 300), new ExtractionMemory(2, 30, 100), new ExtractionMemory(3, 20, 0));

        assertThat(ExtractionMemory.combine(files, 2)).isEqualTo(new ExtractionMemory(6, 50, 400));
    }
}
