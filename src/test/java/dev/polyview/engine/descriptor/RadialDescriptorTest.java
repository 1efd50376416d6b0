package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.RadialKernelsTest.renderGrayImage;
import static dev.polyview.testsupport.VideoFixtures.FRAME_COUNT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.ReferenceRadialDescriptor.Image;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PixelBox;
import dev.polyview.testsupport.ImageFixtures;
import dev.polyview.testsupport.MaskFixtures;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RadialDescriptorTest {
    private static final FrameSize FRAME_SIZE = new FrameSize(14, 18);
    private static final byte[] PREVIOUS_IMAGE = renderGrayImage(FRAME_SIZE, ImageFixtures.createTexture(0, 0));
    private static final byte[] CURRENT_IMAGE = renderGrayImage(FRAME_SIZE, ImageFixtures.createTexture(0.7, -0.4));

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void matchesReferenceImplementation(boolean masked) {
        Image current = ReferenceRadialDescriptor.wrapImage(CURRENT_IMAGE, FRAME_SIZE);
        Image[] flow = ReferenceRadialDescriptor.estimateFlow(
                ReferenceRadialDescriptor.wrapImage(PREVIOUS_IMAGE, FRAME_SIZE), current);
        Image triangle = (x, y) -> x >= 4 && x < 10 && y >= x - 1 && y < 16 ? 1 : 0;
        boolean[] mask = new boolean[FRAME_SIZE.pixelCount()];
        for (int i = 0; i < mask.length; i++) {
            mask[i] = triangle.getPixel(i % FRAME_SIZE.width(), i / FRAME_SIZE.width()) > 0;
        }
        RadialDescriptor descriptor = new RadialDescriptor(FRAME_SIZE);

        descriptor.addFrame(PREVIOUS_IMAGE, masked ? new boolean[mask.length] : null, 0);
        descriptor.addFrame(CURRENT_IMAGE, masked ? mask : null, 0.04);

        double[] expected = masked
                ? ReferenceRadialDescriptor.computeFeatures(
                        new PixelBox(4, 3, new FrameSize(6, 13)), triangle, flow[0], flow[1])
                : ReferenceRadialDescriptor.computeFeatures(
                        new PixelBox(0, 0, FRAME_SIZE),
                        (x, y) -> Math.hypot(current.computeGradientX(x, y), current.computeGradientY(x, y)),
                        flow[0],
                        flow[1]);
        float[] values = decodeFrame(descriptor.buildFeatures(true, 2), 0);
        assertThat(IntStream.range(0, 216).mapToDouble(i -> values[i]).toArray())
                .containsExactly(expected, within(5e-4));
    }

    @ParameterizedTest
    @CsvSource({"0.2, 0, 96, 128", "0, -0.15, 96, 128", "0, 0.1, 480, 270"})
    void preservesMotionDirectionOfEncodedVideo(double shiftX, double shiftY, int width, int height)
            throws IOException {
        Path video = VideoFixtures.writeVideo(
                tempDirectory.resolve("a.mkv"), "ffv1", VideoFixtures.createMovingTexture(shiftX, shiftY), recorder -> {
                    recorder.setImageWidth(width);
                    recorder.setImageHeight(height);
                });

        float[] values = decodeFrame(extractFeatures(video, null), 20);

        int flowHistogramOffset = shiftX == 0 ? 144 : 72;
        assertThat(ElementwiseKernel.sumSquares(values, flowHistogramOffset, 72))
                .isBetween(0.9f, 1.01f);
        assertThat(IntStream.range(flowHistogramOffset, flowHistogramOffset + 72)
                                .mapToDouble(i -> values[i])
                                .sum()
                        * Math.signum(shiftX + shiftY))
                .isGreaterThan(4);
    }

    @Test
    void extractsIdenticalFeaturesForAllMaskFormats() throws IOException {
        Path video = VideoFixtures.writeVideo(
                tempDirectory.resolve("a.mkv"), "ffv1", VideoFixtures.createMovingTexture(0.2, 0), _ -> {});

        FrameFeatures features =
                extractFeatures(video, MaskFixtures.writeVideo(tempDirectory.resolve("m.avi"), "mpeg4", 1, 25));

        assertThat(features.timestamps().frameCount()).isEqualTo(FRAME_COUNT - 1);
        assertThat(features.timestamps().getTimestamp(0)).isCloseTo(0.04, within(1e-6));
        assertThat(features.bytes())
                .isEqualTo(extractFeatures(
                                video,
                                MaskFixtures.writeNpy(
                                        tempDirectory.resolve("m.npy"), "b1", 1, true, false, FRAME_COUNT + 3))
                        .bytes())
                .isEqualTo(extractFeatures(
                                video,
                                MaskFixtures.writeMat(
                                        tempDirectory.resolve("m.mat"), "m", MaskFixtures.createMatrix(FRAME_COUNT)))
                        .bytes())
                .isNotEqualTo(extractFeatures(video, null).bytes());
    }

    @Test
    void returnsSilhouetteHistogramAndZeroFlowForSingleFrame() throws IOException {
        Path video = Files.writeString(tempDirectory.resolve("a.y4m"), "YUV4MPEG2 W14 H18 F25:1 Cmono\nFRAME\n");
        Files.write(video, CURRENT_IMAGE, StandardOpenOption.APPEND);

        float[] values = decodeFrame(extractFeatures(video, null), 0);

        assertThat(ElementwiseKernel.sumSquares(values, 0, 72)).isCloseTo(1, within(1e-2f));
        assertThat(ElementwiseKernel.sumSquares(values, 72, 144)).isZero();
    }

    @Test
    void returnsZerosForEmptyMask() {
        RadialDescriptor descriptor = new RadialDescriptor(FRAME_SIZE);

        descriptor.addFrame(PREVIOUS_IMAGE, new boolean[FRAME_SIZE.pixelCount()], 0);
        descriptor.addFrame(CURRENT_IMAGE, new boolean[FRAME_SIZE.pixelCount()], 0.04);

        assertThat(decodeFrame(descriptor.buildFeatures(true, 2), 0))
                .hasSize(216)
                .containsOnly(0);
    }

    private static float[] decodeFrame(FrameFeatures features, int frameIndex) {
        return features.decodeFrames(frameIndex, frameIndex + 1).offsets().data;
    }

    private static FrameFeatures extractFeatures(Path video, MaskFile mask) {
        return FeatureExtractor.extractRadial(
                VideoFixtures.toMediaFile(video),
                new PersonAnnotations(mask, null),
                TaskContext.of(new ParallelExecutor(1)));
    }
}
