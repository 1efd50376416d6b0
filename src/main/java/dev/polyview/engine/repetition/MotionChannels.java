package dev.polyview.engine.repetition;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.descriptor.SequenceResampler.ViewFrames;
import dev.polyview.engine.math.Eigenpairs;
import dev.polyview.engine.math.MatrixProducts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/** The {@link ChannelGroup}s of all views of one sequence, and their reduction to a signal of a few components. */
final class MotionChannels {
    private static final double MAX_FRAME_RATE = 50;

    /** A group's noise variance counts this many more times in its divisor, so a noisy group has a lower weight. */
    private static final double NOISE_WEIGHT = 3;

    /** Further channels are added to these with random signs (a count sketch), which bounds the cost of a wide table. */
    private static final int MAX_SKETCH_WIDTH = 48;

    private static final int MAX_COMPONENT_COUNT = 8;

    private record ScaledGroup(ChannelGroup group, double divisor) {}

    private final InputSchema schema;
    private final SortedMap<Integer, List<ChannelGroup>> groupsByView = new TreeMap<>();
    private int frameCount;

    MotionChannels(InputSchema schema, SequenceResampler resampler) {
        this.schema = schema;
        for (ViewFrames frames : resampler.resampleFrames(selectFrameRate(schema))) {
            frameCount = Math.max(frameCount, frames.firstIndex() + frames.offsets().numRows);
            groupsByView.put(
                    frames.viewIndex(), ChannelGroup.splitView(schema.views().get(frames.viewIndex()), frames));
        }
    }

    static double selectFrameRate(InputSchema schema) {
        return Math.min(schema.frameRate(), MAX_FRAME_RATE);
    }

    /** Returns an empty list if the sequence lacks the view. */
    List<ChannelGroup> getGroups(int viewIndex) {
        return groupsByView.getOrDefault(viewIndex, List.of());
    }

    /**
     * Lazily returns the signal of all groups and then, if a view has a motion grid, that of the flow around the subject,
     * which a change of position or posture does not dominate. A signal has shape [frames, components].
     *
     * @param floorsByView the standard deviation of each group below which it is attenuated
     */
    Stream<FMatrixRMaj> computeSignals(List<List<Double>> floorsByView) {
        List<ScaledGroup> allGroups = new ArrayList<>();
        List<ScaledGroup> flowGroups = new ArrayList<>();
        for (Map.Entry<Integer, List<ChannelGroup>> view : groupsByView.entrySet()) {
            for (int index = 0; index < view.getValue().size(); index++) {
                ChannelGroup group = view.getValue().get(index);
                double floor = floorsByView.get(view.getKey()).get(index);
                if (group.variance() > 0) {
                    allGroups.add(new ScaledGroup(
                            group, Math.sqrt(group.variance() + NOISE_WEIGHT * group.noiseVariance() + floor * floor)));
                    if (index == 0
                            && !ChannelGroup.listGrids(schema.views().get(view.getKey()))
                                    .isEmpty()) {
                        flowGroups.add(allGroups.getLast());
                    }
                }
            }
        }
        return Stream.of(allGroups, flowGroups)
                .filter(groups -> !groups.isEmpty())
                .map(this::computeComponents);
    }

    /** Returns the leading principal components of the scaled groups, whose total variance is at most about 1. */
    private FMatrixRMaj computeComponents(List<ScaledGroup> groups) {
        int channelCount = 0;
        double totalVariance = 0;
        for (ScaledGroup scaled : groups) {
            channelCount += scaled.group.channels().size();
            totalVariance += scaled.group.variance() / (scaled.divisor * scaled.divisor);
        }
        FMatrixRMaj sketch = new FMatrixRMaj(frameCount, Math.min(channelCount, MAX_SKETCH_WIDTH));
        SplittableRandom signs = new SplittableRandom(0);
        int channelIndex = 0;
        for (ScaledGroup scaled : groups) {
            for (float[] channel : scaled.group.channels()) {
                double weight = (signs.nextBoolean() ? 1 : -1) / scaled.divisor / Math.sqrt(Math.max(1, totalVariance));
                int offset = scaled.group.firstIndex() * sketch.numCols + channelIndex++ % sketch.numCols;
                for (int frame = 0; frame < channel.length; frame++) {
                    sketch.data[offset + frame * sketch.numCols] += (float) (weight * channel[frame]);
                }
            }
        }
        if (sketch.numCols <= MAX_COMPONENT_COUNT) {
            return sketch;
        }
        Eigenpairs axes = Eigenpairs.computeLeading(MatrixProducts.computeScatter(sketch), MAX_COMPONENT_COUNT, 0);
        return axes.count() == 0 ? sketch : MatrixProducts.multiply(sketch, axes.vectors());
    }
}
