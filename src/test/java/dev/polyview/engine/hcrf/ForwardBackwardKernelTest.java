package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ForwardBackwardKernelTest {
    private final Random random = new Random(1);

    @Property(tries = 40, seed = "1")
    void subtractMaxAndClampMatchesScalarLoop(
            @ForAll @IntRange(min = 1, max = 70) int stateCount, @ForAll @IntRange(min = 1, max = 5) int rowCount) {
        int width = ElementwiseKernel.roundUpToLanes(stateCount);
        float[] padding = new float[width];
        Arrays.fill(padding, stateCount, width, Potentials.LOG_ZERO);
        float[] values = sampleGaussian(rowCount * width, random);
        float[] expected = values.clone();
        float maxValue = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < values.length; i++) {
            maxValue = i % width < stateCount ? Math.max(maxValue, values[i]) : maxValue;
        }
        for (int i = 0; i < values.length; i++) {
            expected[i] = i % width < stateCount ? Math.max(-2, values[i] - maxValue) : Potentials.LOG_ZERO;
        }

        assertThat(ForwardBackwardKernel.subtractMaxAndClamp(values, 0, rowCount, padding, -2))
                .isEqualTo(maxValue);
        assertThat(values).containsExactly(expected);
    }

    @Test
    void betaUpdateAndScaledMultiplicationMatchScalarLoop() {
        int width = ElementwiseKernel.roundUpToLanes(40);
        float[] alpha = sampleGaussian(width, random);
        float[] beta = sampleGaussian(width, random);
        float[] emissions = sampleGaussian(width, random);
        float[] marginals = sampleGaussian(width, random);
        float[] multiplied = beta.clone();
        float[] expectedBeta = new float[width];
        float[] expectedMarginals = new float[width];
        for (int i = 0; i < width; i++) {
            expectedMarginals[i] = marginals[i] + alpha[i] * beta[i];
            expectedBeta[i] = beta[i] * emissions[i] * 0.7f;
        }

        ForwardBackwardKernel.accumulateMarginalsAndScaleBeta(alpha, 0, beta, 0, emissions, marginals, 0, 0.7f, width);
        ForwardBackwardKernel.multiplyScaled(multiplied, 0, emissions, 0, 0.7f, width);

        assertThat(marginals).containsExactly(expectedMarginals, within(1e-6f));
        assertThat(beta).containsExactly(expectedBeta, within(1e-6f));
        assertThat(multiplied).containsExactly(expectedBeta, within(1e-6f));
    }
}
