package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.signal.SignalExpansion;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Maps a clip to a fixed-length vector with sparse random ReLU units, similar to ROCKET's random kernels. A unit is a
 * weighted sum of a few features at nearby frames (its taps) minus a threshold. The outputs are the square roots of the
 * pooled activations.
 *
 * @param signalExpansion computes the features from the view's signals; if null, they are its descriptors
 * @param mirrorAugmented whether the output has a second half, which pools the clip together with its mirror image
 * @param tapEndOffsets for each unit, the exclusive end of its taps in the next three components
 * @param tapLags each tap's distance from the unit's frame, in frames of the pooling
 * @param weights shape [1, taps]
 * @param thresholds shape [1, units]
 */
public record RandomFeatureMap(
        @JsonProperty("signalExpansion") @Nullable SignalExpansion signalExpansion,
        @JsonProperty("standardizer") Standardizer standardizer,
        @JsonProperty("mirrorAugmented") boolean mirrorAugmented,
        @JsonProperty("pooling") TemporalPooling pooling,
        @JsonProperty("tapEndOffsets") List<Integer> tapEndOffsets,
        @JsonProperty("featureIndices") List<Integer> featureIndices,
        @JsonProperty("tapLags") List<Integer> tapLags,
        @JsonProperty("weights") FMatrixRMaj weights,
        @JsonProperty("thresholds") FMatrixRMaj thresholds) {
    private static final int CLIPS_PER_TASK = 32;

    public RandomFeatureMap {
        if (signalExpansion != null && signalExpansion.countChannels().sum() != standardizer.featureCount()) {
            throw new IllegalArgumentException("the standardizer's %d features are not the signal expansion's channels"
                    .formatted(standardizer.featureCount()));
        }
        if (tapLags.stream().anyMatch(lag -> lag < -pooling.frameCount() || lag > pooling.frameCount())) {
            throw new IllegalArgumentException("tapLags must not exceed the frame count " + pooling.frameCount());
        }
    }

    /** Returns the length of the output, or of each half if it is mirror-augmented. */
    int outputLength() {
        return TemporalPooling.OUTPUTS_PER_UNIT * tapEndOffsets.size();
    }

    /**
     * Returns a row of random features for each clip.
     *
     * @param rotations the rotation of each training clip's sensors; empty for no augmentation
     */
    FMatrixRMaj transform(List<ViewDescriptors> clips, List<FMatrixRMaj> rotations, TaskContext context) {
        FMatrixRMaj outputs = new FMatrixRMaj(clips.size(), (mirrorAugmented ? 2 : 1) * outputLength());
        int[] endOffsets = tapEndOffsets.stream().mapToInt(Integer::intValue).toArray();
        int padding = Math.max(Collections.max(tapLags), -Collections.min(tapLags));
        int[] mirror = mirrorAugmented ? VideoTerm.computeMirroredIndices(standardizer.featureCount()) : null;
        context.forEach(Math.ceilDiv(clips.size(), CLIPS_PER_TASK), task -> {
            ChannelBuffer channels = new ChannelBuffer(standardizer.featureCount(), pooling.frameCount(), padding);
            List<int[]> inputOffsetsByHalf = mirror == null
                    ? List.of(computeInputOffsets(channels, IntUnaryOperator.identity()))
                    : List.of(
                            computeInputOffsets(channels, IntUnaryOperator.identity()),
                            computeInputOffsets(channels, feature -> mirror[feature]));
            float[] activations = new float[endOffsets.length * pooling.frameCount()];
            float[] pooled = new float[outputLength()];
            for (int clipIndex = task * CLIPS_PER_TASK;
                    clipIndex < Math.min(clips.size(), (task + 1) * CLIPS_PER_TASK);
                    clipIndex++) {
                if (signalExpansion == null) {
                    channels.loadDescriptors(clips.get(clipIndex).features(), standardizer);
                } else {
                    channels.loadSignals(
                            requireNonNull(clips.get(clipIndex).signals()),
                            signalExpansion,
                            rotations.isEmpty() ? null : rotations.get(clipIndex),
                            standardizer);
                }
                Map<TemporalPooling.Method, float[]> poolingWeights = pooling.computeWeights(channels);
                Arrays.fill(pooled, 0);
                for (int half = 0; half < inputOffsetsByHalf.size(); half++) {
                    RandomFeatureKernel.computeActivations(
                            channels.values,
                            pooling.frameCount(),
                            endOffsets,
                            inputOffsetsByHalf.get(half),
                            weights.data,
                            thresholds.data,
                            activations);
                    pooling.addOutputs(activations, poolingWeights, pooled);
                    ElementwiseKernel.computeSquareRoots(
                            pooled, outputs.data, clipIndex * outputs.numCols + half * pooled.length);
                }
            }
        });
        return outputs;
    }

    private int[] computeInputOffsets(ChannelBuffer channels, IntUnaryOperator featureMapping) {
        int[] offsets = new int[featureIndices.size()];
        Arrays.setAll(
                offsets,
                tap -> channels.getOffset(featureMapping.applyAsInt(featureIndices.get(tap))) + tapLags.get(tap));
        return offsets;
    }
}
