package dev.polyview.engine.descriptor;

import dev.polyview.engine.math.Indices;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * The descriptors of all views of one sequence, sampled on a common time grid.
 *
 * @param frameCount the number of frames in the grid
 * @param descriptorsByView keyed by the view's index in the {@link InputSchema}; missing views have no entry
 */
public record SequenceDescriptors(int frameCount, Map<Integer, ViewDescriptors> descriptorsByView) {
    /**
     * The descriptors of one view, which may cover only part of the sequence.
     *
     * @param firstFrameIndex the frame of the sequence that corresponds to row 0 of {@code features}
     * @param signals the table's columns at its {@linkplain InputSchema.View#selectSignalRate signal rate}, if its classifier
     *     reads them
     */
    public record ViewDescriptors(
            int firstFrameIndex,
            FeatureMatrix features,
            @Nullable FeatureMatrix signals,
            PersonPresence person) {
        public ViewDescriptors(int firstFrameIndex, FeatureMatrix features) {
            this(firstFrameIndex, features, null, PersonPresence.NOT_SEARCHED);
        }

        /** Returns whether the view has a descriptor for a frame of the sequence. */
        public boolean containsFrame(int frameIndex) {
            return frameIndex >= firstFrameIndex && frameIndex < firstFrameIndex + features.frameCount();
        }
    }

    /** Returns the descriptors of one view from each of the {@code sequences} that has the view. */
    public static List<FeatureMatrix> collectViewFeatures(List<SequenceDescriptors> sequences, int viewIndex) {
        return collectViews(sequences, viewIndex).stream()
                .map(ViewDescriptors::features)
                .toList();
    }

    public static List<ViewDescriptors> collectViews(List<SequenceDescriptors> sequences, int viewIndex) {
        return sequences.stream()
                .map(sequence -> sequence.descriptorsByView.get(viewIndex))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns a copy that contains only the views in {@code viewIndices}. */
    public SequenceDescriptors selectViews(Set<Integer> viewIndices) {
        Map<Integer, ViewDescriptors> selectedViews = new HashMap<>(descriptorsByView);
        selectedViews.keySet().retainAll(viewIndices);
        return new SequenceDescriptors(frameCount, selectedViews);
    }

    /** Removes the frames at both ends that no view covers. There must be a view. */
    SequenceDescriptors trimToViews() {
        int start = descriptorsByView.values().stream()
                .mapToInt(ViewDescriptors::firstFrameIndex)
                .min()
                .orElseThrow();
        int end = descriptorsByView.values().stream()
                .mapToInt(view -> view.firstFrameIndex + view.features.frameCount())
                .max()
                .orElseThrow();
        Map<Integer, ViewDescriptors> shiftedViews = new HashMap<>(descriptorsByView);
        shiftedViews.replaceAll((_, view) ->
                new ViewDescriptors(view.firstFrameIndex - start, view.features, view.signals, view.person));
        return new SequenceDescriptors(end - start, shiftedViews);
    }

    /** Selects at most {@code maxFrameCount} evenly spaced frames. A view that contains none of them is omitted. */
    public SequenceDescriptors subsampleFrames(int maxFrameCount) {
        if (frameCount <= maxFrameCount) {
            return this;
        }
        int[] selectedIndices = IntStream.range(0, maxFrameCount)
                .map(index -> Indices.computeBinCenter(index, maxFrameCount, frameCount))
                .toArray();
        Map<Integer, ViewDescriptors> subsampledViews = new HashMap<>();
        descriptorsByView.forEach((viewIndex, view) -> {
            int[] sourceRows = Arrays.stream(selectedIndices)
                    .filter(view::containsFrame)
                    .map(frameIndex -> frameIndex - view.firstFrameIndex)
                    .toArray();
            int width = view.features.featureCount();
            FMatrixRMaj offsets = new FMatrixRMaj(sourceRows.length, width);
            for (int row = 0; row < sourceRows.length; row++) {
                System.arraycopy(
                        view.features.offsets().data, sourceRows[row] * width, offsets.data, row * width, width);
            }
            if (sourceRows.length > 0) {
                subsampledViews.put(
                        viewIndex,
                        new ViewDescriptors(
                                Arrays.binarySearch(selectedIndices, sourceRows[0] + view.firstFrameIndex),
                                new FeatureMatrix(offsets, view.features.origin()),
                                null,
                                view.person));
            }
        });
        return new SequenceDescriptors(maxFrameCount, subsampledViews);
    }
}
