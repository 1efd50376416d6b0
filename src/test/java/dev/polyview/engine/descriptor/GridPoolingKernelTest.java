package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.flow.PaddedImageLayout;
import dev.polyview.testsupport.ImageFixtures;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class GridPoolingKernelTest {
    private interface ChannelFunction {
        double[] computeChannels(int x, int y);
    }

    private final Random random = new Random(1);
    private final float[] pooled = new float[GridPoolingKernel.GRID_FEATURE_COUNT];
    private final float[] pixelWeights = new float[PaddedImageLayout.WIDTH * PaddedImageLayout.HEIGHT];

    GridPoolingKernelTest() {
        for (int pixel = 0; pixel < pixelWeights.length; pixel++) {
            pixelWeights[pixel] = random.nextFloat();
        }
    }

    @Test
    void poolFlowMatchesScalarReference() {
        float[] flowX = MatrixFixtures.sampleGaussian(PaddedImageLayout.ARRAY_LENGTH, random);
        float[] flowY = MatrixFixtures.sampleGaussian(PaddedImageLayout.ARRAY_LENGTH, random);

        new GridPoolingKernel().poolFlow(flowX, flowY, pixelWeights, 25, pooled, 0);

        assertMatchesReference((x, y) -> {
            int i = PaddedImageLayout.toIndex(x, y);
            return DoubleStream.of(flowX[i], -flowX[i], flowY[i], -flowY[i])
                    .map(flow -> 25 * Math.max(0, flow))
                    .toArray();
        });
    }

    @Test
    void poolEdgesMatchesScalarReference() {
        float[] image = ImageFixtures.createNoisePlane(random);

        new GridPoolingKernel().poolEdges(image, pixelWeights, pooled, 0);

        assertMatchesReference((x, y) -> {
            double gx = ImageFixtures.computeDerivative(image, x, y, 1, 0);
            double gy = ImageFixtures.computeDerivative(image, x, y, 0, 1);
            return DoubleStream.of(gx, gy, (gx + gy) / Math.sqrt(2), (gx - gy) / Math.sqrt(2))
                    .map(Math::abs)
                    .toArray();
        });
    }

    private void assertMatchesReference(ChannelFunction channels) {
        for (int i = 0; i < pooled.length; i++) {
            double sum = 0;
            for (int y = 0; y < PaddedImageLayout.HEIGHT; y++) {
                for (int x = 0; x < PaddedImageLayout.WIDTH; x++) {
                    sum += pixelWeights[y * PaddedImageLayout.WIDTH + x]
                            * computeBilinearWeight(x, i / 32)
                            * computeBilinearWeight(y, i % 8)
                            * channels.computeChannels(x, y)[i / 8 % 4];
                }
            }
            assertThat((double) pooled[i]).isCloseTo(Math.sqrt(sum), within(1e-3));
        }
    }

    private static double computeBilinearWeight(int coordinate, int cellIndex) {
        return Math.max(0, 1 - Math.abs((coordinate + 0.5) / 8 - 0.5 - cellIndex));
    }
}
