package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.descriptor.ReferenceRadialDescriptor.Image;
import dev.polyview.engine.flow.IterativeLucasKanadeKernel;
import dev.polyview.engine.flow.MedianFilterKernel;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.tracking.PixelBox;
import dev.polyview.testsupport.ImageFixtures;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadialKernelsTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"5, 1000000", "37, 3", "211, 1000000"})
    void medianFilterMatchesReferenceExactly(int width, int levelCount) {
        float[] plane = new float[width * 30 + MedianFilterKernel.TAIL_PADDING];
        for (int i = 0; i < plane.length; i++) {
            plane[i] = (random.nextInt(levelCount) - levelCount / 2f) / 7;
        }
        float[] original = plane.clone();
        Image expected = ReferenceRadialDescriptor.applyMedianFilter((x, y) -> original[y * width + x]);

        new MedianFilterKernel().filterInPlace(plane, width, 2 * width + 2, 28 * width - 2);

        for (int i = 2 * width + 2; i < 28 * width - 2; i++) {
            assertThat((double) plane[i]).isEqualTo(expected.getPixel(i % width, i / width));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0, 0, 1, 1", "13, 9, 0, 0, 13, 9", "40, 30, 11, 9, 7, 12", "40, 30, 37, 22, 3, 8"})
    void flowInBoxMatchesFullFrameReferenceWhenKernelIsReused(
            int width, int height, int left, int top, int boxWidth, int boxHeight) {
        FrameSize frameSize = new FrameSize(width, height);
        PixelBox box = new PixelBox(left, top, new FrameSize(boxWidth, boxHeight));
        byte[] previous = renderGrayImage(frameSize, (_, _) -> random.nextInt(256));
        byte[] current = renderGrayImage(frameSize, (_, _) -> random.nextInt(256));
        Image[] expected = ReferenceRadialDescriptor.estimateFlow(
                ReferenceRadialDescriptor.wrapImage(previous, frameSize),
                ReferenceRadialDescriptor.wrapImage(current, frameSize));
        IterativeLucasKanadeKernel kernel = new IterativeLucasKanadeKernel(frameSize);

        kernel.estimateFlow(current, previous, new PixelBox(0, 0, frameSize));
        kernel.estimateFlow(previous, current, box);

        for (int y = 0; y < boxHeight; y++) {
            for (int x = 0; x < boxWidth; x++) {
                int index = IterativeLucasKanadeKernel.toIndex(box.size(), x, y);
                assertThat((double) kernel.flowX[index])
                        .isCloseTo(expected[0].getPixel(left + x, top + y), within(1e-3));
                assertThat((double) kernel.flowY[index])
                        .isCloseTo(expected[1].getPixel(left + x, top + y), within(1e-3));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0.5, 0", "-1, 0.5", "0, -1.25"})
    void recoversKnownTranslation(double shiftX, double shiftY) {
        FrameSize frameSize = new FrameSize(60, 60);
        PixelBox box = new PixelBox(10, 10, new FrameSize(40, 40));
        IterativeLucasKanadeKernel kernel = new IterativeLucasKanadeKernel(frameSize);

        kernel.estimateFlow(
                renderGrayImage(frameSize, ImageFixtures.createTexture(0, 0)),
                renderGrayImage(frameSize, ImageFixtures.createTexture(shiftX, shiftY)),
                box);

        double meanFlowX = 0;
        double meanFlowY = 0;
        for (int i = 0; i < 1600; i++) {
            meanFlowX += kernel.flowX[IterativeLucasKanadeKernel.toIndex(box.size(), i % 40, i / 40)] / 1600;
            meanFlowY += kernel.flowY[IterativeLucasKanadeKernel.toIndex(box.size(), i % 40, i / 40)] / 1600;
        }
        // Regularisation biases the flow towards zero, so the tolerance is 30%.
        assertThat(Math.hypot(meanFlowX - shiftX, meanFlowY - shiftY)).isLessThan(0.3 * Math.hypot(shiftX, shiftY));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "23, 61", "150, 41", "1, 250", "120, 120"})
    void radialHistogramsMatchReference(int width, int height) {
        FrameSize size = new FrameSize(width, height);
        FrameSize frameSize = new FrameSize(250, 250);
        float[][] planes = new float[3][IterativeLucasKanadeKernel.computePlaneLength(frameSize)];
        Image[] channels = new Image[3];
        for (int channel = 0; channel < 3; channel++) {
            float[] plane = planes[channel];
            for (int i = 0; i < plane.length; i++) {
                plane[i] = random.nextFloat() - 0.4f;
            }
            channels[channel] = (x, y) -> plane[IterativeLucasKanadeKernel.toIndex(size, x, y)];
        }
        RadialBins bins = new RadialBins(frameSize);
        float[] sums = new float[RadialDescriptor.FEATURE_COUNT];

        bins.computeHistograms(frameSize, planes[0], planes[1], planes[2], sums, 0);
        bins.computeHistograms(size, planes[0], planes[1], planes[2], sums, 0);

        double[] expected = ReferenceRadialDescriptor.computeFeatures(new PixelBox(0, 0, size), channels);
        double silhouetteNorm = Math.sqrt(ElementwiseKernel.sumSquares(sums, 0, 72));
        double flowNorm = Math.sqrt(ElementwiseKernel.sumSquares(sums, 72, 144));
        for (int i = 0; i < sums.length; i++) {
            assertThat(sums[i] / (i < 72 ? silhouetteNorm : flowNorm)).isCloseTo(expected[i], within(1e-4));
        }
    }

    @Test
    void boundingBoxExcludesDisconnectedBlobs() {
        String maskPattern = """
                ##......
                ........
                ....#...
                ...###..
                ....#..#
                ........
                """.replace("\n", "");
        boolean[] mask = new boolean[48];
        FrameSize frameSize = new FrameSize(8, 6);

        assertThat(PixelBox.fromMask(mask, frameSize)).isEmpty();
        for (int i = 0; i < mask.length; i++) {
            mask[i] = maskPattern.charAt(i) == '#';
        }
        assertThat(PixelBox.fromMask(mask, frameSize)).contains(new PixelBox(3, 2, new FrameSize(3, 3)));
    }

    static byte[] renderGrayImage(FrameSize size, DoubleBinaryOperator image) {
        byte[] pixels = new byte[size.pixelCount()];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (byte) Math.round(image.applyAsDouble(i % size.width(), Math.floorDiv(i, size.width())));
        }
        return pixels;
    }
}
