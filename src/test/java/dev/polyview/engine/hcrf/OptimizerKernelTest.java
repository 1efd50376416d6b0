package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OptimizerKernelTest {
    private final Random random = new Random(1);

    @Test
    void sgdStepMatchesScalarCumulativePenaltyFormula() {
        int weightCount = ElementwiseKernel.roundUpToLanes(100);
        float[] weights = sampleGaussian(1, weightCount, 0.1, random).data;
        float[] appliedPenalties = new float[weightCount];
        float[] expected = weights.clone();
        float[] expectedAppliedPenalties = new float[weightCount];

        for (int step = 1; step <= 12; step++) {
            float[] gradient = sampleGaussian(weightCount, random);
            float cumulativePenalty = 0.01f * step;
            OptimizerKernel.applySgdStep(weights, gradient, appliedPenalties, 0.02f, cumulativePenalty);
            for (int i = 0; i < weightCount; i++) {
                float updated = expected[i] - 0.02f * gradient[i];
                expected[i] = updated > 0
                        ? Math.max(0, updated - (cumulativePenalty + expectedAppliedPenalties[i]))
                        : Math.min(0, updated + (cumulativePenalty - expectedAppliedPenalties[i]));
                expectedAppliedPenalties[i] += expected[i] - updated;
            }
        }

        assertThat(weights).containsExactly(expected).contains(0f);
    }

    @Test
    void adamStepMatchesScalarFormulaWithSoftThresholding() {
        int weightCount = ElementwiseKernel.roundUpToLanes(100);
        float[] weights = sampleGaussian(1, weightCount, 0.1, random).data;
        float[] expected = weights.clone();
        double[] firstMoments = new double[weightCount];
        double[] secondMoments = new double[weightCount];
        OptimizerKernel.AdamMoments moments = new OptimizerKernel.AdamMoments(weightCount);

        for (int step = 1; step <= 12; step++) {
            float[] gradient = sampleGaussian(weightCount, random);
            OptimizerKernel.applyAdamStep(weights, gradient, moments, 0, weightCount, step, 0.02f, 0.5f);
            for (int i = 0; i < weightCount; i++) {
                firstMoments[i] = 0.9 * firstMoments[i] + 0.1 * gradient[i];
                secondMoments[i] = 0.999 * secondMoments[i] + 0.001 * gradient[i] * gradient[i];
                double stepSize = 0.02 / (Math.sqrt(secondMoments[i] / (1 - Math.pow(0.999, step))) + 1e-6);
                double updated = expected[i] - stepSize * firstMoments[i] / (1 - Math.pow(0.9, step));
                expected[i] = (float) (Math.signum(updated) * Math.max(0, Math.abs(updated) - 0.5 * stepSize));
            }
        }

        assertThat(weights).containsExactly(expected, within(1e-5f)).contains(0f);
    }
}
