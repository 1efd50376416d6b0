package dev.polyview.engine.instant;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.descriptor.TimeRange;
import org.jspecify.annotations.Nullable;

/** Reads a clip, and optionally the frames around it in its recording. */
public final class ClipCursor implements FrameCursor {
    private static final int FRAMES_PER_BLOCK = 64;

    private final FrameFeatures features;
    private final int[] columns;
    private final double firstTimestamp;
    private final double secondsPerUnit;
    private double startSeconds;
    private int endIndex;
    private int index;
    private int blockStart;
    private @Nullable FeatureMatrix block;

    /** Reads the clip of {@code view} on the clock of the resampler's sequence. */
    public ClipCursor(SequenceResampler resampler, InputSchema.View view, Clip clip) {
        features = clip.features();
        columns = view.findColumnIndices(features.featureSchema());
        index = clip.startIndex() - 1;
        endIndex = clip.startIndex() + clip.frameCount();
        firstTimestamp = features.timestamps().getTimestamp(clip.startIndex());
        TimeRange range = resampler.computeTimeRange(view.name());
        startSeconds = requireNonNull(range.start());
        double unitCount = features.timestamps().getTimestamp(endIndex - 1) - firstTimestamp;
        secondsPerUnit = unitCount > 0 ? (requireNonNull(range.end()) - startSeconds) / unitCount : 0;
    }

    /** Makes the cursor start {@code leadSeconds} before the sequence, at time 0, and continue to the end of the recording. */
    void extendToRecording(double leadSeconds) {
        if (secondsPerUnit > 0) {
            startSeconds += leadSeconds;
            while (index >= 0 && getSeconds(index + 1) > 0) {
                index--;
            }
            endIndex = features.timestamps().frameCount();
        }
    }

    /** Returns the time of any frame of the recording. */
    double getSeconds(int frameIndex) {
        return startSeconds + secondsPerUnit * (features.timestamps().getTimestamp(frameIndex) - firstTimestamp);
    }

    @Override
    public boolean advance() {
        if (index + 1 >= endIndex) {
            return false;
        }
        index++;
        if (block == null || index >= blockStart + block.frameCount()) {
            blockStart = index;
            block = features.decodeFrames(index, Math.min(endIndex, index + FRAMES_PER_BLOCK))
                    .selectColumns(columns);
        }
        return true;
    }

    @Override
    public double seconds() {
        return getSeconds(index);
    }

    @Override
    public void readValues(double[] target) {
        double[] origin = requireNonNull(block).origin().data;
        float[] offsets = block.offsets().data;
        int rowOffset = (index - blockStart) * target.length;
        for (int column = 0; column < target.length; column++) {
            target[column] = origin[column] + offsets[rowOffset + column];
        }
    }

    @Override
    public boolean lacksPerson() {
        return features.hasPersonFlags() && !features.showsPerson(index);
    }
}
