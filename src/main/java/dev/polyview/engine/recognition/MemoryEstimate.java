package dev.polyview.engine.recognition;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.ensemble.JointTerm;
import dev.polyview.engine.ensemble.ViewEnsembleTrainer;
import dev.polyview.engine.fusion.Fusion;
import dev.polyview.engine.fusion.FusionMethod;
import dev.polyview.engine.instant.InstantTrainer;
import dev.polyview.engine.io.ViewKind;
import java.util.HashMap;
import java.util.Map;

/**
 * An estimate of the peak heap use of training, from the sizes of the largest arrays.
 *
 * @param sharedBytes the memory that all fits on the same sequences share
 * @param bytesPerFit the additional memory of each concurrent fit
 */
public record MemoryEstimate(long sharedBytes, long bytesPerFit) {
    private static final int MAX_TABLE_TERM_COUNT = 3;

    /** {@code frameCount} and {@code storedBytes}, the size of the frame features, are totals over all sequences. */
    public static MemoryEstimate of(
            Recipe recipe,
            Map<String, FeatureSchema> schemasByView,
            int sequenceCount,
            long frameCount,
            long storedBytes) {
        long featureCount = recipe.descriptors().entrySet().stream()
                .mapToLong(view -> schemasByView.containsKey(view.getKey())
                        ? view.getValue()
                                .countOutputFeatures(
                                        schemasByView.get(view.getKey()).featureCount())
                        : 0)
                .sum();
        long fusedFrameCount = recipe.maxFrameCount() == null
                ? frameCount
                : Math.min(frameCount, (long) recipe.maxFrameCount() * sequenceCount);
        long subsampledFloats = fusedFrameCount < frameCount ? fusedFrameCount * featureCount : 0;
        long hcrfFloats = 2
                * fusedFrameCount
                * Math.min(
                        recipe.fusion().components(),
                        Math.max(featureCount, recipe.fusion().landmarks()));
        long instantFloats = recipe.randomUnitCount() == 0
                ? 0
                : InstantTrainer.estimateFloats(recipe.descriptors().size(), frameCount);
        long peakFloats = subsampledFloats
                + Math.max(
                        Math.max(hcrfFloats, instantFloats),
                        Math.max(
                                estimateFusionFloats(recipe, featureCount, fusedFrameCount),
                                estimateEnsembleFloats(recipe, schemasByView, sequenceCount)));
        return new MemoryEstimate(storedBytes + Float.BYTES * frameCount * featureCount, Float.BYTES * peakFloats);
    }

    private static long estimateFusionFloats(Recipe recipe, long featureCount, long frameCount) {
        boolean usesKernel = recipe.fusion().method() == FusionMethod.KCCA;
        long covarianceSize = Math.min(
                Fusion.MAX_TOTAL_FEATURES,
                usesKernel
                        ? (long) recipe.fusion().landmarks()
                                * recipe.descriptors().size()
                        : featureCount);
        return 3 * covarianceSize * covarianceSize
                + (usesKernel
                        ? Math.min(frameCount, Fusion.MAX_SAMPLED_FRAMES)
                                * (covarianceSize
                                        + (covarianceSize + featureCount)
                                                / recipe.descriptors().size())
                        : 0);
    }

    /** The views are trained one at a time, except that cameras are pooled. The joint term retains each one's matrices. */
    private static long estimateEnsembleFloats(
            Recipe recipe, Map<String, FeatureSchema> schemasByView, int sequenceCount) {
        if (recipe.randomUnitCount() == 0) {
            return 0;
        }
        Map<String, FeatureSchema> schemas = new HashMap<>(schemasByView);
        schemas.keySet().retainAll(recipe.descriptors().keySet());
        long cameraCount = schemas.values().stream()
                .filter(schema -> schema.kind() == ViewKind.VIDEO)
                .count();
        boolean hasJointTerm = schemas.size() > 1 && sequenceCount <= JointTerm.MAX_SEQUENCES;
        long peakFloats = 0;
        long retainedFloats = 0;
        for (Map.Entry<String, FeatureSchema> view : schemas.entrySet()) {
            boolean isVideo = view.getValue().kind() == ViewKind.VIDEO;
            long termCount = isVideo
                    ? requireNonNull(recipe.descriptors().get(view.getKey()))
                            .selectVideoTerms(view.getValue().featureCount())
                            .size()
                    : MAX_TABLE_TERM_COUNT;
            long termLength = ViewEnsembleTrainer.computeFeatureCount(recipe.randomUnitCount(), view.getValue());
            long clipCount = sequenceCount * (isVideo ? cameraCount : 1);
            long systemSize = Math.min(2 * termLength, clipCount);
            peakFloats = Math.max(
                    peakFloats,
                    ((isVideo ? 2 : 1) * termCount + 2) * termLength * clipCount + 2 * systemSize * systemSize);
            retainedFloats += hasJointTerm ? termCount * sequenceCount * (termLength + sequenceCount) : 0;
        }
        return peakFloats + retainedFloats;
    }
}
