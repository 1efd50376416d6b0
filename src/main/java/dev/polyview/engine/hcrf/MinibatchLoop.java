package dev.polyview.engine.hcrf;

import dev.polyview.engine.TaskContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The training loop of minibatch gradient descent. It shuffles the examples at the start of each epoch, and calls an
 * {@link UpdateRule} with the gradient of each batch.
 */
record MinibatchLoop(List<HcrfExample> examples, WeightLayout layout, HcrfSettings settings, TaskContext context) {
    /**
     * Skips the backward pass of labels that are predicted this accurately; see {@link ForwardBackward#addGradient}.
     */
    private static final double ERROR_THRESHOLD = 1e-3;

    /** One update. {@code number} runs from 1 to {@code totalStepCount}; the last batch of an epoch may be smaller. */
    record Step(int number, int totalStepCount, int batchSize) {}

    interface UpdateRule {
        /** Updates {@code weights} in place. {@code gradient} is summed over the batch, and may be overwritten. */
        void updateWeights(float[] weights, float[] gradient, Step step);
    }

    void optimize(float[] weights, UpdateRule rule, Random random) {
        BatchGradient batchGradient =
                new BatchGradient(layout, settings.inverseTemperature(), ERROR_THRESHOLD, context);
        List<HcrfExample> shuffledExamples = new ArrayList<>(examples);
        int batchCount = Math.ceilDiv(shuffledExamples.size(), settings.batchSize());
        int stepCount = Math.max(settings.epochCount(), Math.ceilDiv(settings.minStepCount(), batchCount)) * batchCount;
        for (int stepNumber = 1; stepNumber <= stepCount; stepNumber++) {
            int startIndex = (stepNumber - 1) % batchCount * settings.batchSize();
            if (startIndex == 0) {
                Collections.shuffle(shuffledExamples, random);
            }
            List<HcrfExample> batch = shuffledExamples.subList(
                    startIndex, Math.min(shuffledExamples.size(), startIndex + settings.batchSize()));
            rule.updateWeights(
                    weights,
                    batchGradient.computeGradient(weights, batch),
                    new Step(stepNumber, stepCount, batch.size()));
            context.reportProgress(1.0 / stepCount);
        }
    }
}
