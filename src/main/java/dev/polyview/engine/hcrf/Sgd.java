package dev.polyview.engine.hcrf;

/**
 * Stochastic gradient descent with a cumulative L1 penalty (Tsuruoka, Tsujii and Ananiadou, 2009). Penalty that is
 * clipped when a weight reaches zero is carried forward, so the gradient noise of one batch does not make the weight
 * non-zero again.
 */
final class Sgd implements MinibatchLoop.UpdateRule {
    private final HcrfSettings settings;
    private final int exampleCount;

    /** The signed total change that the penalty has made to each weight ({@code q} in Tsuruoka et al.). */
    private final float[] appliedPenalties;

    /** The total absolute change that the penalty could have made to any weight ({@code u} in Tsuruoka et al.). */
    private double cumulativePenalty;

    private long processedExampleCount;

    Sgd(int weightCount, HcrfSettings settings, int exampleCount) {
        this.settings = settings;
        this.exampleCount = exampleCount;
        appliedPenalties = new float[weightCount];
    }

    @Override
    public void updateWeights(float[] weights, float[] gradient, MinibatchLoop.Step step) {
        double learningRate = settings.learningRate()
                * StrictMath.pow(settings.learningRateDecay(), (double) processedExampleCount / exampleCount);
        cumulativePenalty += learningRate * settings.penalty() * step.batchSize() / exampleCount;
        OptimizerKernel.applySgdStep(
                weights, gradient, appliedPenalties, (float) learningRate, (float) cumulativePenalty);
        processedExampleCount += step.batchSize();
    }
}
