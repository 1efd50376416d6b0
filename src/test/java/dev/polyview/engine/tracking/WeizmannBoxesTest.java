package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.io.annotation.MaskReader;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.VideoFixtures;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WeizmannBoxesTest {
    @Test
    void detectedBoxesOverlapGroundTruthMasks() {
        Path datasetDirectory = PublicDatasets.getDirectory("weizmann");
        List<Manifest.Row> rows =
                Manifest.read(datasetDirectory.resolve("manifest.csv")).rows();
        double meanIou = TaskContext.of(
                        new ParallelExecutor(Runtime.getRuntime().availableProcessors()))
                .map(rows, row -> computeMeanIou(datasetDirectory, row))
                .stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElseThrow();
        System.out.printf(Locale.ROOT, "weizmann, boxes: %.3f%n", meanIou);
        assertThat(meanIou).isGreaterThanOrEqualTo(0.75);
    }

    private static double computeMeanIou(Path datasetDirectory, Manifest.Row row) {
        DoubleSummaryStatistics iouStatistics = new DoubleSummaryStatistics();
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(datasetDirectory.resolve(row.file())));
                MaskReader maskReader = new MaskReader(
                        MaskFile.of(
                                datasetDirectory.resolve("masks.mat"), PublicDatasets.getWeizmannMask(row), row.file()),
                        video.displaySize())) {
            FrameSize size = video.displaySize();
            boolean[] foreground = new boolean[size.pixelCount()];
            PersonTracker.track(
                    video,
                    PersonAnnotations.NONE,
                    /* needsColor= */ false,
                    TaskContext.of(new ParallelExecutor(2)),
                    trackedFrame -> {
                        if (maskReader.read(trackedFrame.frameIndex(), size, foreground)) {
                            IntStream.range(0, foreground.length)
                                    .filter(pixel -> foreground[pixel])
                                    .mapToObj(pixel -> Rect.fromBottomCenter(
                                            pixel % size.width() + 0.5, Math.floorDiv(pixel, size.width()) + 1, 1, 1))
                                    .reduce(Rect::union)
                                    .ifPresent(expectedBox ->
                                            iouStatistics.accept(Optional.ofNullable(trackedFrame.subject())
                                                    .map(TrackedFrame.Subject::boundingBox)
                                                    .map(expectedBox::intersectionOverUnion)
                                                    .orElse(0.0)));
                        }
                    });
        }
        return iouStatistics.getAverage();
    }
}
