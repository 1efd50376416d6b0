package dev.polyview.engine.hcrf;

import static dev.polyview.engine.math.ElementwiseKernel.LANES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SgdTest {
    /** With 4 examples in batches of 2, a decay of 0.25 for each epoch halves the learning rate at each step. */
    private final Sgd sgd = new Sgd(
            LANES,
            HcrfSettings.builder(OptimizerType.SGD)
                    .learningRate(0.1)
                    .learningRateDecay(0.25)
                    .penalty(2)
                    .build(),
            4);

    private final float[] weights = Arrays.copyOf(new float[] {0.5f, -0.3f, 0.04f, 0}, LANES);

    @Test
    void matchesWorkedExampleOfThreeSteps() {
        // eta is the learning rate, u the cumulative penalty, and q the penalty applied to each weight so far.
        // eta = 0.1, u = 0.1. The gradient step gives 0.4, -0.2, 0.04, 0. Afterwards q = -0.1, 0.1, -0.04, 0.
        assertThat(applyStep(1, 1, -1, 0, 0)).containsExactly(new float[] {0.3f, -0.1f, 0, 0}, within(1e-6f));

        // eta = 0.05, u = 0.15. The gradient step gives 0.2, 0.4, 0.1, -0.2, with pending penalties of
        // 0.05, 0.25, 0.11, 0.15: the second weight changed sign, and the third carries a clipped penalty forward.
        // Afterwards q = -0.15, -0.15, -0.14, 0.15.
        assertThat(applyStep(2, 2, -10, -2, 4)).containsExactly(new float[] {0.15f, 0.15f, 0, -0.05f}, within(1e-6f));

        // eta = 0.025, u = 0.175. The gradient step gives 0.15, -0.05, 0.1, -0.1, with pending penalties of
        // 0.025, 0.325, 0.035, 0.025.
        assertThat(applyStep(3, 0, 8, -4, 2)).containsExactly(new float[] {0.125f, 0, 0.065f, -0.075f}, within(1e-6f));
    }

    private float[] applyStep(int stepNumber, float... gradient) {
        sgd.updateWeights(weights, Arrays.copyOf(gradient, LANES), new MinibatchLoop.Step(stepNumber, 4, 2));
        return Arrays.copyOf(weights, gradient.length);
    }
}
