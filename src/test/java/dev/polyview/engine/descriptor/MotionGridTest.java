package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.flow.PaddedImageLayout;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ejml.dense.row.CommonOps_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MotionGridTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @CsvSource({"0.3, 0, 0", "-0.3, 0, 1", "0, 0.3, 2", "0, -0.3, 3"})
    void concentratesFlowInChannelOfMotionDirection(double shiftX, double shiftY, int expectedChannel)
            throws IOException {
        FeatureMatrix descriptors = computeDescriptors(VideoFixtures.createMovingTexture(shiftX, shiftY), 25);

        double[] energy = new double[GridPoolingKernel.CHANNEL_COUNT];
        for (int i = 0; i < GridPoolingKernel.GRID_FEATURE_COUNT; i++) {
            energy[i / GridPoolingKernel.ROW_COUNT % GridPoolingKernel.CHANNEL_COUNT] +=
                    Math.pow(descriptors.offsets().get(20, i), 2);
        }
        assertThat(energy[expectedChannel]).isBetween(0.85, 1.05);
    }

    @Test
    void flowFeaturesAreIndependentOfFrameRate() throws IOException {
        int featureIndex = 2 * GridPoolingKernel.CHANNEL_COUNT * GridPoolingKernel.ROW_COUNT + 4;

        float flowAt15Fps = extractFeatures(VideoFixtures.createMovingTexture(0.2, 0), 15)
                .decodeFrames(9, 10)
                .offsets()
                .get(featureIndex);
        float flowAt30Fps = extractFeatures(VideoFixtures.createMovingTexture(0.2, 0), 30)
                .decodeFrames(18, 19)
                .offsets()
                .get(featureIndex);

        assertThat(flowAt30Fps).isCloseTo(flowAt15Fps, withinPercentage(3));
    }

    @Test
    void returnsZeroDescriptorsForStaticVideo() throws IOException {
        assertThat(CommonOps_FDRM.elementMaxAbs(computeDescriptors(VideoFixtures.createMovingTexture(0, 0), 25)
                        .offsets()))
                .isZero();
    }

    private FeatureMatrix computeDescriptors(VideoFixtures.IntensityFunction scene, double frameRate)
            throws IOException {
        return MotionGrid.computeDescriptors(
                extractFeatures(scene, frameRate).decodeFrames(0, VideoFixtures.FRAME_COUNT), frameRate);
    }

    private FrameFeatures extractFeatures(VideoFixtures.IntensityFunction scene, double frameRate) throws IOException {
        Path file = VideoFixtures.writeVideo(
                tempDirectory.resolve("a.mkv"), "ffv1", scene, video -> video.setFrameRate(frameRate));
        return FeatureExtractor.extract(
                VideoFixtures.toMediaFile(file), PersonAnnotations.NONE, TaskContext.of(new ParallelExecutor(1)));
    }

    @Test
    void mirroredVideoHasFeaturesAtMirroredIndices() {
        MotionGrid originalGrid = new MotionGrid();
        MotionGrid mirroredGrid = new MotionGrid();
        for (int frameIndex = 0; frameIndex < 2; frameIndex++) {
            float[] image = new float[PaddedImageLayout.WIDTH * PaddedImageLayout.HEIGHT];
            float[] mirroredImage = image.clone();
            for (int y = 0; y < PaddedImageLayout.HEIGHT; y++) {
                for (int x = 0; x < PaddedImageLayout.WIDTH; x++) {
                    image[y * PaddedImageLayout.WIDTH + x] = (float) (128
                            + 100
                                    * Math.sin((x - frameIndex) * (x + y - frameIndex) / 150.0)
                                    * Math.cos((y + frameIndex) / 3.0));
                    mirroredImage[(y + 1) * PaddedImageLayout.WIDTH - 1 - x] = image[y * PaddedImageLayout.WIDTH + x];
                }
            }
            originalGrid.addCrop(image);
            mirroredGrid.addCrop(mirroredImage);
        }
        for (MotionGrid grid : List.of(originalGrid, mirroredGrid)) {
            grid.updateFlow(1 / 25.0);
            grid.updateEdges();
        }

        for (int featureIndex = 0; featureIndex < MotionGrid.FEATURE_COUNT; featureIndex++) {
            assertThat(mirroredGrid.features[MotionGrid.getMirroredFeatureIndex(featureIndex)])
                    .isCloseTo(originalGrid.features[featureIndex], within(0.1f));
        }
    }
}
