package dev.polyview.engine.hcrf;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Computes the loss of a batch of examples and its gradient, in parallel. The partitioning and the order of summation
 * do not depend on the thread count, so neither does the result.
 */
final class BatchGradient {
    private static final int MAX_PARTITIONS = 8;

    private final Potentials potentials;
    private final double errorThreshold;
    private final TaskContext context;
    private final List<float[]> partitionGradients = new ArrayList<>();
    private final Deque<ForwardBackward> forwardBackwardPool = new ConcurrentLinkedDeque<>();
    private double lastLoss;

    /** See {@link ForwardBackward#addGradient} for {@code errorThreshold}. */
    BatchGradient(WeightLayout layout, double inverseTemperature, double errorThreshold, TaskContext context) {
        potentials = new Potentials(layout, inverseTemperature);
        this.errorThreshold = errorThreshold;
        this.context = context;
    }

    /**
     * Returns the gradient of {@code -log P(label | frames)}, summed over the batch, with respect to the packed
     * weights. The next call overwrites the returned array.
     */
    float[] computeGradient(float[] weights, List<HcrfExample> batch) {
        potentials.setWeights(weights);
        // A group of sequences takes as many steps as its longest member, so sorting by length minimises padding.
        List<HcrfExample> sortedExamples = batch.stream()
                .sorted(Comparator.comparingInt(example -> -example.frames().numRows))
                .toList();
        int partitionCount = Math.min(MAX_PARTITIONS, Math.ceilDiv(batch.size(), ForwardBackward.BATCH_SIZE));
        while (partitionGradients.size() < partitionCount) {
            partitionGradients.add(new float[weights.length]);
        }
        lastLoss = context
                .map(
                        partitionCount,
                        partitionIndex -> computePartitionGradient(sortedExamples, partitionIndex, partitionCount))
                .stream()
                .reduce(0.0, Double::sum);
        float[] totalGradient = partitionGradients.getFirst();
        for (int partitionIndex = 1; partitionIndex < partitionCount; partitionIndex++) {
            ElementwiseKernel.addScaled(
                    partitionGradients.get(partitionIndex), 0, 1, totalGradient, 0, totalGradient.length);
        }
        potentials.convertToWeightGradient(totalGradient);
        return totalGradient;
    }

    /** Returns the summed loss of the batch in the last call to {@link #computeGradient}. */
    double getLastLoss() {
        return lastLoss;
    }

    /**
     * Sums the gradients of every {@code partitionCount}-th group into the partition's array, and returns their loss.
     */
    private double computePartitionGradient(List<HcrfExample> sortedExamples, int partitionIndex, int partitionCount) {
        ForwardBackward pooled = forwardBackwardPool.pollFirst();
        ForwardBackward forwardBackward = pooled == null ? new ForwardBackward(potentials) : pooled;
        float[] gradient = partitionGradients.get(partitionIndex);
        Arrays.fill(gradient, 0);
        double partitionLoss = 0;
        for (int startIndex = partitionIndex * ForwardBackward.BATCH_SIZE;
                startIndex < sortedExamples.size();
                startIndex += partitionCount * ForwardBackward.BATCH_SIZE) {
            List<HcrfExample> group = sortedExamples.subList(
                    startIndex, Math.min(sortedExamples.size(), startIndex + ForwardBackward.BATCH_SIZE));
            partitionLoss += forwardBackward.addGradient(
                    group.stream().map(HcrfExample::frames).toList(),
                    group.stream().mapToInt(HcrfExample::labelIndex).toArray(),
                    errorThreshold,
                    gradient);
        }
        forwardBackwardPool.addFirst(forwardBackward);
        return partitionLoss;
    }
}
