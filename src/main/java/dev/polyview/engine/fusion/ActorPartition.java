package dev.polyview.engine.fusion;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.math.MatrixProducts;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * One actor's sequences, with cached moments about that actor's mean. Each fold merges the moments of its training
 * actors. Subtracting the test actor from a total would leave that actor's rounding errors in the model.
 */
public final class ActorPartition {
    private final List<SequenceDescriptors> sequences;
    private final InputSchema schema;

    /** Computed lazily, because a partition that still lacks its {@code MotionContext} features never needs them. */
    private @Nullable List<ColumnMoments> moments;

    /** A soft reference, because the matrices of many actors may not fit in memory. */
    private SoftReference<@Nullable FMatrixRMaj> cachedScatter = new SoftReference<>(null);

    private final Map<Integer, ActorPartition> subsampledByFrameCount = new HashMap<>();

    public ActorPartition(InputSchema schema, List<SequenceDescriptors> sequences) {
        this.sequences = sequences;
        this.schema = schema;
    }

    public List<SequenceDescriptors> sequences() {
        return sequences;
    }

    /**
     * Returns this partition with at most {@code maxFrameCount} frames in each sequence. The result is cached for all
     * folds.
     */
    public synchronized ActorPartition subsample(@Nullable Integer maxFrameCount) {
        return maxFrameCount == null
                ? this
                : subsampledByFrameCount.computeIfAbsent(
                        maxFrameCount,
                        limit -> new ActorPartition(
                                schema,
                                sequences.stream()
                                        .map(sequence -> sequence.subsampleFrames(limit))
                                        .toList()));
    }

    ColumnMoments getMoments(int viewIndex) {
        return getMoments().get(viewIndex);
    }

    synchronized List<ColumnMoments> getMoments() {
        if (moments == null) {
            List<ColumnMoments> computed = schema.views().stream()
                    .map(view -> new ColumnMoments(view.descriptorFeatureCount()))
                    .toList();
            for (SequenceDescriptors sequence : sequences) {
                sequence.descriptorsByView()
                        .forEach((view, track) -> computed.get(view).add(track.features()));
            }
            moments = computed;
        }
        return moments;
    }

    /**
     * Returns the upper triangle of the scatter matrix of the concatenated views. Missing values count as the actor's
     * mean.
     */
    synchronized FMatrixRMaj getScatterMatrix() {
        FMatrixRMaj cached = cachedScatter.get();
        if (cached != null) {
            return cached;
        }
        List<Standardizer> centeringTransforms =
                getMoments().stream().map(ColumnMoments::toCenteringTransform).toList();
        int[] viewOffsets =
                Covariance.computeOffsets(centeringTransforms.stream().mapToInt(Standardizer::featureCount));
        int width = viewOffsets[centeringTransforms.size()];
        FMatrixRMaj sum = new FMatrixRMaj(width, width);
        FMatrixRMaj centeredBlock = new FMatrixRMaj(0, width);
        FrameSelection rows = FrameSelection.ofAllFrames(sequences);
        for (int block = 0; block < rows.blockCount(); block++) {
            FrameSelection blockRows = rows.getBlock(block);
            centeredBlock.reshape(blockRows.rowCount(), width);
            for (int view = 0; view < centeringTransforms.size(); view++) {
                blockRows.gather(view, centeringTransforms.get(view), centeredBlock, viewOffsets[view]);
            }
            MatrixProducts.addScatter(centeredBlock, sum);
        }
        cachedScatter = new SoftReference<>(sum);
        return sum;
    }
}
