package dev.polyview.engine.instant;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.math.Indices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * Sparse random ReLU units on the {@link FrameChannels} of one view.
 *
 * @param columnMeans shape [1, columns]
 * @param meanMotion the mean power of the motion in the training clips
 * @param channelIndices the channel of each element of {@code weights}
 * @param weights shape [taps, units], with 0 for an unused tap
 * @param thresholds shape [1, units]
 */
public record FrameUnits(
        @JsonProperty("columnMeans") DMatrixRMaj columnMeans,
        @JsonProperty("meanMotion") double meanMotion,
        @JsonProperty("channelIndices") List<Integer> channelIndices,
        @JsonProperty("weights") FMatrixRMaj weights,
        @JsonProperty("thresholds") FMatrixRMaj thresholds) {
    private static final int MIN_TAP_COUNT = 2;
    private static final int MAX_TAP_COUNT = 6;

    /** Gives a normalised grid's cells about the spread of a standardised channel. */
    private static final float GRID_SCALE = 10;

    private static final int SAMPLED_CLIP_COUNT = 96;
    private static final int SAMPLED_FRAMES_PER_CLIP = 8;

    /** The filters read at most this many frames of a sampled clip. */
    private static final int MAX_FRAMES_PER_CLIP = 2048;

    int unitCount() {
        return thresholds.numCols;
    }

    /** A unit's threshold is its weighted sum at a random training frame. */
    static FrameUnits sample(
            InputSchema.View view, StepGrid grid, List<InstantExample> examples, int unitCount, Random random) {
        List<InstantExample> sample = new ArrayList<>(examples);
        Collections.shuffle(sample, random);
        sample = sample.subList(0, Math.min(SAMPLED_CLIP_COUNT, sample.size()));
        DMatrixRMaj columnMeans = Standardizer.fit(
                        view.usedFeatureCount(),
                        sample.stream()
                                .map(example -> example.getClip(view))
                                .map(clip -> clip.features()
                                        .decodeFrames(clip.startIndex(), clip.startIndex() + 1)
                                        .selectColumns(view.findColumnIndices(
                                                clip.features().featureSchema()))))
                .mean();
        FrameChannels layout = FrameChannels.of(view, columnMeans, grid.getFilterRate(view));
        FMatrixRMaj frames = new FMatrixRMaj(sample.size() * SAMPLED_FRAMES_PER_CLIP, layout.channelCount());
        double meanMotion = Double.MIN_NORMAL;
        for (int index = 0; index < sample.size(); index++) {
            meanMotion += sampleChannels(view, grid, columnMeans, sample.get(index), frames, index) / sample.size();
        }
        FMatrixRMaj scales = Standardizer.fit(frames.numCols, Stream.of(FeatureMatrix.ofValues(frames)))
                .scale();

        FMatrixRMaj weights = new FMatrixRMaj(MAX_TAP_COUNT, unitCount);
        FMatrixRMaj thresholds = new FMatrixRMaj(1, unitCount);
        int[] channelIndices = new int[MAX_TAP_COUNT * unitCount];
        List<FrameChannels.Group> groups = layout.groups();
        for (int unit = 0; unit < unitCount; unit++) {
            FrameChannels.Group group = groups.get(unit % groups.size());
            int frame = random.nextInt(frames.numRows);
            int tapCount = random.nextInt(MIN_TAP_COUNT, MAX_TAP_COUNT + 1);
            for (int tap = 0; tap < tapCount; tap++) {
                int channel = group.firstChannel() + random.nextInt(group.channelCount());
                float weight =
                        (float) random.nextGaussian() * (group.isStandardized() ? scales.get(channel) : GRID_SCALE);
                channelIndices[tap * unitCount + unit] = channel;
                weights.set(tap, unit, weight);
                thresholds.add(0, unit, weight * frames.get(frame, channel));
            }
        }
        return new FrameUnits(
                columnMeans, meanMotion, Arrays.stream(channelIndices).boxed().toList(), weights, thresholds);
    }

    /** Writes evenly spaced frames to the clip's rows of {@code frames}, and returns the clip's mean motion. */
    private static double sampleChannels(
            InputSchema.View view,
            StepGrid grid,
            DMatrixRMaj columnMeans,
            InstantExample example,
            FMatrixRMaj frames,
            int clipIndex) {
        double interval = 1 / grid.getFrameRate(view);
        FrameResampler resampler = new FrameResampler(example.openCursor(view), columnMeans.numCols, interval);
        FrameChannels filters = FrameChannels.of(view, columnMeans, grid.getFilterRate(view));
        float[] channels = new float[frames.numCols];
        int frameCount = Math.clamp(Math.round(example.seconds() / interval), 1, MAX_FRAMES_PER_CLIP);
        double motion = 0;
        for (int frame = 0, row = 0; frame < frameCount; frame++) {
            if (resampler.sample(frame * interval)) {
                motion += filters.computeChannels(resampler.values, channels) / frameCount;
            }
            while (row < SAMPLED_FRAMES_PER_CLIP
                    && Indices.computeBinCenter(row, SAMPLED_FRAMES_PER_CLIP, frameCount) <= frame) {
                int offset = (clipIndex * SAMPLED_FRAMES_PER_CLIP + row++) * channels.length;
                System.arraycopy(channels, 0, frames.data, offset, channels.length);
            }
        }
        return motion;
    }
}
