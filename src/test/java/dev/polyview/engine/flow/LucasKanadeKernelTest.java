package dev.polyview.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.math.Median;
import dev.polyview.testsupport.ImageFixtures;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LucasKanadeKernelTest {
    private final LucasKanadeKernel kernel = new LucasKanadeKernel();

    @ParameterizedTest
    @CsvSource({"0, 0", "0.5, 0", "0, -0.7", "-0.4, 0.3", "1, 1"})
    void recoversKnownTranslation(double shiftX, double shiftY) {
        kernel.estimateFlow(
                ImageFixtures.createPlane(ImageFixtures.createTexture(0, 0)),
                ImageFixtures.createPlane(ImageFixtures.createTexture(shiftX, shiftY)));

        for (int y = 4; y < PaddedImageLayout.HEIGHT - 4; y++) {
            for (int x = 4; x < PaddedImageLayout.WIDTH - 4; x++) {
                assertThat((double) kernel.flowX[PaddedImageLayout.toIndex(x, y)])
                        .isCloseTo(shiftX, within(0.08));
                assertThat((double) kernel.flowY[PaddedImageLayout.toIndex(x, y)])
                        .isCloseTo(shiftY, within(0.08));
            }
        }
    }

    @Test
    void returnsZeroFlowForBrightnessChangeOfUniformImage() {
        kernel.estimateFlow(ImageFixtures.createPlane((_, _) -> 10), ImageFixtures.createPlane((_, _) -> 200));

        assertThat(kernel.flowX).containsOnly(0);
        assertThat(kernel.flowY).containsOnly(0);
    }

    @Test
    void matchesScalarReferenceWhenKernelIsReused() {
        Random random = new Random(1);
        kernel.estimateFlow(ImageFixtures.createNoisePlane(random), ImageFixtures.createNoisePlane(random));
        float[] previous = ImageFixtures.createNoisePlane(random);
        float[] current = ImageFixtures.createNoisePlane(random);
        float[] flowX = new float[PaddedImageLayout.ARRAY_LENGTH];
        float[] flowY = new float[PaddedImageLayout.ARRAY_LENGTH];
        for (int y = 0; y < PaddedImageLayout.HEIGHT; y++) {
            for (int x = 0; x < PaddedImageLayout.WIDTH; x++) {
                SimpleMatrix motion = solveLeastSquares(previous, current, x, y);
                flowX[PaddedImageLayout.toIndex(x, y)] = (float) motion.get(0);
                flowY[PaddedImageLayout.toIndex(x, y)] = (float) motion.get(1);
            }
        }

        kernel.estimateFlow(previous, current);

        assertThat(kernel.flowX)
                .containsExactly(applyMedianFilter(applyMedianFilter(flowX, 0, 1), 1, 0), within(1e-3f));
        assertThat(kernel.flowY)
                .containsExactly(applyMedianFilter(applyMedianFilter(flowY, 0, 1), 1, 0), within(1e-3f));
    }

    private static SimpleMatrix solveLeastSquares(float[] previous, float[] current, int centerX, int centerY) {
        SimpleMatrix normalMatrix = SimpleMatrix.identity(2).scale(25 * LucasKanadeKernel.REGULARIZATION);
        SimpleMatrix rightHandSide = new SimpleMatrix(2, 1);
        for (int y = centerY - 2; y <= centerY + 2; y++) {
            for (int x = centerX - 2; x <= centerX + 2; x++) {
                if (ImageFixtures.isInsideImage(x, y)) {
                    SimpleMatrix gradient = new SimpleMatrix(new double[] {
                        (ImageFixtures.computeDerivative(previous, x, y, 1, 0)
                                        + ImageFixtures.computeDerivative(current, x, y, 1, 0))
                                / 2,
                        (ImageFixtures.computeDerivative(previous, x, y, 0, 1)
                                        + ImageFixtures.computeDerivative(current, x, y, 0, 1))
                                / 2
                    });
                    normalMatrix = normalMatrix.plus(gradient.mult(gradient.transpose()));
                    rightHandSide = rightHandSide.plus(
                            previous[PaddedImageLayout.toIndex(x, y)] - current[PaddedImageLayout.toIndex(x, y)],
                            gradient);
                }
            }
        }
        return normalMatrix.solve(rightHandSide);
    }

    /** A five-tap median in the direction ({@code dx}, {@code dy}). The flow outside the image is zero. */
    private static float[] applyMedianFilter(float[] plane, int dx, int dy) {
        float[] medians = new float[PaddedImageLayout.ARRAY_LENGTH];
        for (int y = 0; y < PaddedImageLayout.HEIGHT; y++) {
            for (int x = 0; x < PaddedImageLayout.WIDTH; x++) {
                int centerIndex = PaddedImageLayout.toIndex(x, y);
                medians[centerIndex] = (float) Median.of(IntStream.rangeClosed(-2, 2)
                        .mapToDouble(step -> plane[centerIndex + step * (dx + dy * PaddedImageLayout.STRIDE)]));
            }
        }
        return medians;
    }
}
