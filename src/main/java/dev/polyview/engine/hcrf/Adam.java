package dev.polyview.engine.hcrf;

import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** The Adam update rule (Kingma and Ba, 2015) with a proximal L1 step and a cosine-annealed learning rate. */
final class Adam implements MinibatchLoop.UpdateRule {
    /**
     * Multiplies the learning rate of state and transition weights. Each of those changes a frame's score on its own,
     * whereas an emission score sums the changes of about a hundred weights, one for each feature.
     */
    private static final float LABEL_WEIGHT_RATE_FACTOR = 3;

    private final int emissionWeightCount;
    private final double initialLearningRate;
    private final float penaltyPerExample;
    private final OptimizerKernel.AdamMoments moments;

    Adam(WeightLayout layout, HcrfSettings settings, int exampleCount) {
        emissionWeightCount = layout.getBlockOffset(0);
        initialLearningRate = settings.learningRate();
        penaltyPerExample = (float) (settings.penalty() / exampleCount);
        moments = new OptimizerKernel.AdamMoments(layout.size());
    }

    @Override
    public void updateWeights(float[] weights, float[] gradient, MinibatchLoop.Step step) {
        CommonOps_FDRM.scale(1f / step.batchSize(), FMatrixRMaj.wrap(1, gradient.length, gradient));
        int stepNumber = step.number();
        float learningRate = (float)
                (initialLearningRate * (1 + StrictMath.cos(Math.PI * (stepNumber - 1) / step.totalStepCount())) / 2);
        OptimizerKernel.applyAdamStep(
                weights, gradient, moments, 0, emissionWeightCount, stepNumber, learningRate, penaltyPerExample);
        OptimizerKernel.applyAdamStep(
                weights,
                gradient,
                moments,
                emissionWeightCount,
                weights.length,
                stepNumber,
                LABEL_WEIGHT_RATE_FACTOR * learningRate,
                penaltyPerExample);
    }
}
