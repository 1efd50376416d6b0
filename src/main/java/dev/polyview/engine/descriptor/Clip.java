package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.TimeRange.TOLERANCE_SECONDS;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Indices;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * One view of one sequence: a contiguous range of the frames of a recording. A clip is <i>timed</i> if the recording
 * has timestamps in seconds or the {@link TimeRange} supplies a frame rate. Times and durations are in seconds for a
 * timed clip, and in frames otherwise.
 */
public final class Clip {
    private final FrameFeatures features;
    private final FeatureSchema preferredSchema;
    private final boolean timed;

    /** A frame's time in the sequence is {@code timestamp * timeScale + timeOffset}. */
    private final double timeScale;

    private final double timeOffset;

    /** The part of {@code timeOffset} that the user specified as the offset. */
    private final double userOffset;

    /** The frame range in the recording, from {@code startIndex} (inclusive) to {@code endIndex} (exclusive). */
    private final int startIndex;

    private final int endIndex;

    /** The range that selected the frames. It is unbounded for a clip that was derived from another. */
    private final TimeRange requestedRange;

    public Clip(FrameFeatures features, TimeRange range) {
        this(features, range, features.featureSchema());
    }

    /**
     * Selects the frames of {@code features} that are within {@code range}.
     *
     * @param preferredSchema the recording's columns, in the order in which {@link InputSchema#fit} should list them
     * @throws BadInputException if {@code range} is invalid, contains no frame, or has times but the clip is untimed
     */
    public Clip(FrameFeatures features, TimeRange range, FeatureSchema preferredSchema) {
        range.requireValid();
        this.preferredSchema = preferredSchema;
        this.features = features;
        requestedRange = range;
        FrameTimestamps timestamps = features.timestamps();
        Double frameRate = range.rate();
        timed = timestamps.isInSeconds() || frameRate != null;
        timeScale = timestamps.isInSeconds() || frameRate == null ? 1 : 1 / frameRate;
        if (!timed && !range.equals(TimeRange.UNBOUNDED)) {
            throw new BadInputException(
                    "start, end and offset are in seconds, but the file has no timestamps; specify its rate");
        }
        double start = Objects.requireNonNullElse(range.start(), Double.NEGATIVE_INFINITY);
        double end = Objects.requireNonNullElse(range.end(), Double.POSITIVE_INFINITY);
        startIndex = findFirstFrame(index -> timestamps.getTimestamp(index) * timeScale >= start - TOLERANCE_SECONDS);
        endIndex = findFirstFrame(index -> timestamps.getTimestamp(index) * timeScale >= end - TOLERANCE_SECONDS);
        if (startIndex >= endIndex) {
            throw new BadInputException(
                    "no frames between start %.3f s and end %.3f s; the file's timestamps range from %.3f s to %.3f s",
                    start,
                    end,
                    timestamps.getTimestamp(0) * timeScale,
                    timestamps.getTimestamp(timestamps.frameCount() - 1) * timeScale);
        }
        userOffset = Objects.requireNonNullElse(range.offset(), 0.0);
        timeOffset = userOffset - Objects.requireNonNullElse(range.start(), 0.0);
    }

    private Clip(Clip parent, int startIndex, int endIndex) {
        features = parent.features;
        preferredSchema = parent.preferredSchema;
        requestedRange = TimeRange.UNBOUNDED;
        timed = parent.timed;
        timeScale = parent.timeScale;
        timeOffset = parent.timeOffset;
        userOffset = parent.userOffset;
        this.startIndex = startIndex;
        this.endIndex = endIndex;
    }

    /** Returns a clip of all frames of a recording. */
    public static Clip ofRecording(FrameFeatures features) {
        return new Clip(features, TimeRange.UNBOUNDED);
    }

    /**
     * Returns all frames of this clip's recording, with this clip's times. The recordings of a sequence's views are
     * therefore aligned as its clips are.
     */
    public Clip toWholeRecording() {
        return new Clip(this, 0, features.timestamps().frameCount());
    }

    /** Returns the time from the recording's first frame to this clip's first frame. */
    public double getStartInRecording() {
        return -getElapsedTime(-startIndex);
    }

    /**
     * Returns the time from the recording's first frame to the frame after this clip. The recording's last frame lasts
     * one mean frame interval.
     */
    public double getEndInRecording() {
        Clip recording = toWholeRecording();
        return endIndex < recording.endIndex
                ? recording.getElapsedTime(endIndex)
                : recording.duration() * endIndex / Math.max(1, endIndex - 1);
    }

    /** Like {@link #getStartInRecording}, but a start that was requested between two frames is not rounded. */
    public double getRequestedStartInRecording() {
        Double start = requestedRange.start();
        return start == null ? getStartInRecording() : Math.max(0, start - getFirstTimestampSeconds());
    }

    /** Like {@link #getEndInRecording}, but an end that was requested between two frames is not rounded. */
    public double getRequestedEndInRecording() {
        double end =
                Objects.requireNonNullElse(requestedRange.end(), Double.POSITIVE_INFINITY) - getFirstTimestampSeconds();
        return end <= getEndInRecording() + TOLERANCE_SECONDS ? end : getEndInRecording();
    }

    private double getFirstTimestampSeconds() {
        return features.timestamps().getTimestamp(0) * timeScale;
    }

    public boolean isWholeRecording() {
        return frameCount() == features.timestamps().frameCount();
    }

    /** Returns the features of the entire recording, including the frames outside this clip. */
    public FrameFeatures features() {
        return features;
    }

    public int frameCount() {
        return endIndex - startIndex;
    }

    /** Returns the index of the clip's first frame in the recording. */
    public int startIndex() {
        return startIndex;
    }

    /** Returns the clip's frames from {@code from} (inclusive) to {@code to} (exclusive), with the preferred schema's columns. */
    public FeatureMatrix decodeFrames(int from, int to) {
        return features.decodeFrames(startIndex + from, startIndex + to)
                .selectColumns(preferredSchema.findColumnIndices(features.featureSchema(), Set.of()));
    }

    public PersonPresence findPerson() {
        return features.hasPersonFlags()
                ? PersonPresence.of(findPersonFrames().count(), frameCount())
                : PersonPresence.NOT_SEARCHED;
    }

    /** Returns true if a person was searched for, and found in no frame. */
    public boolean lacksPersonThroughout() {
        return features.hasPersonFlags() && findPersonFrames().findAny().isEmpty();
    }

    /** Returns the times, since the first frame, of the frames that show the subject. The clip must have person flags. */
    DoubleSummaryStatistics summarizePersonTimes() {
        return findPersonFrames().mapToDouble(this::getElapsedTime).summaryStatistics();
    }

    private IntStream findPersonFrames() {
        return IntStream.range(0, frameCount()).filter(frame -> features.showsPerson(startIndex + frame));
    }

    /** Returns a video's stated frame rate, divided by the rate that its extraction assumed for lack of timestamps. */
    double computeSpeedFactor() {
        return timed && !features.timestamps().isInSeconds() ? 1 / timeScale / VideoReader.DEFAULT_FRAME_RATE : 1;
    }

    /** Returns whether all frames of the clip have identical features. */
    public boolean isConstant() {
        return features.decodeFrames(startIndex, endIndex).isConstant();
    }

    /**
     * Returns the table columns that are constant or entirely missing in this clip, as names or, for unnamed columns,
     * as 1-based numbers. The result is empty for video.
     */
    public List<String> findConstantColumns() {
        FeatureSchema schema = features.featureSchema();
        return schema.kind() == ViewKind.VIDEO
                ? List.of()
                : findConstantColumnIndices(schema).stream()
                        .mapToObj(schema::getColumnName)
                        .toList();
    }

    /** Returns the columns of {@code schema} that are constant, entirely missing or absent in this clip. */
    BitSet findConstantColumnIndices(FeatureSchema schema) {
        FMatrixRMaj values = decodeColumns(schema.findColumnIndices(features.featureSchema(), Set.of()))
                .offsets();
        BitSet constantColumns = new BitSet();
        for (int column = 0; column < values.numCols; column++) {
            int row = 1;
            while (row < values.numRows && values.unsafe_get(row, column) == values.unsafe_get(0, column)) {
                row++;
            }
            constantColumns.set(column, row == values.numRows);
        }
        return constantColumns;
    }

    /**
     * Returns the frames from {@code start} (inclusive) to {@code end} (exclusive), which are times relative to the
     * first frame. The result is empty if the range contains fewer than two frames.
     */
    Optional<Clip> slice(double start, double end) {
        int sliceStart = Math.max(
                startIndex, findFirstFrame(index -> getElapsedTime(index - startIndex) >= start - TOLERANCE_SECONDS));
        int sliceEnd = Math.min(
                endIndex, findFirstFrame(index -> getElapsedTime(index - startIndex) >= end - TOLERANCE_SECONDS));
        return sliceEnd - sliceStart < 2 ? Optional.empty() : Optional.of(new Clip(this, sliceStart, sliceEnd));
    }

    /**
     * Returns the biased autocovariance of each column at a lag of {@code lagFrames}, for the columns that
     * {@code view} uses. A lag of 0 gives the variances.
     */
    public float[] computeAutocovariances(InputSchema.View view, int lagFrames) {
        FeatureMatrix frames = decodeColumns(view.findColumnIndices(features.featureSchema()));
        float[] values = frames.offsets().data;
        float[] mean = frames.computeMeanOffsets();
        float[] sums = new float[mean.length];
        float weight = 1f / frames.frameCount();
        for (int rowOffset = 0, laggedOffset = lagFrames * mean.length;
                laggedOffset < values.length;
                rowOffset += mean.length, laggedOffset += mean.length) {
            for (int column = 0; column < mean.length; column++) {
                sums[column] += weight
                        * (values[rowOffset + column] - mean[column])
                        * (values[laggedOffset + column] - mean[column]);
            }
        }
        return sums;
    }

    /** Resamples the clip to at most {@code maxFrameCount} frames at equal time intervals. */
    public FeatureMatrix sampleUniformly(int maxFrameCount) {
        int sampleCount = Math.min(maxFrameCount, frameCount());
        return resample(
                features.decodeFrames(startIndex, endIndex), 0, duration() / Math.max(1, sampleCount - 1), sampleCount);
    }

    /**
     * Returns the values of the columns that {@code view} uses in at most {@code maxFrameCount} evenly spaced frames.
     * There is no interpolation, so a tracker's all-zero frames remain zero. A missing column is NaN.
     */
    FMatrixRMaj selectFrames(InputSchema.View view, int maxFrameCount) {
        FeatureMatrix frames = decodeColumns(view.findColumnIndices(features.featureSchema()));
        FMatrixRMaj values = new FMatrixRMaj(Math.min(maxFrameCount, frameCount()), frames.featureCount());
        for (int row = 0; row < values.numRows; row++) {
            int frameIndex = Indices.computeBinCenter(row, values.numRows, frameCount());
            for (int column = 0; column < values.numCols; column++) {
                values.set(
                        row,
                        column,
                        (float) frames.origin().get(column) + frames.offsets().get(frameIndex, column));
            }
        }
        return values;
    }

    FeatureSchema preferredSchema() {
        return preferredSchema;
    }

    public boolean isTimed() {
        return timed;
    }

    double userOffset() {
        return userOffset;
    }

    double startTime() {
        return getTime(0);
    }

    /** Returns the time from the first frame to the last frame. */
    double duration() {
        return getTime(frameCount() - 1) - startTime();
    }

    /** Returns the number of frame intervals. For an untimed clip, this includes gaps in the frame numbers. */
    double frameIntervalCount() {
        return timed ? frameCount() - 1 : duration();
    }

    /**
     * Resamples the clip by linear interpolation. Sample {@code i} is at {@code firstTime + i * interval} after the
     * first frame. {@code source} has a row for each frame of the clip, and may be returned.
     */
    FeatureMatrix resample(FeatureMatrix source, double firstTime, double interval, int sampleCount) {
        if (sampleCount == frameCount() && matchesSampleTimes(firstTime, interval)) {
            return source;
        }
        int width = source.featureCount();
        FMatrixRMaj values = source.offsets();
        // When downsampling, a moving average over about one sampling interval acts as the anti-aliasing filter.
        int radius = duration() > 0 ? (int) Math.min(frameCount(), interval * (frameCount() - 1) / duration() / 2) : 0;
        values = radius > 0 ? MovingAverage.smoothColumns(values, width, radius) : values;
        FMatrixRMaj samples = new FMatrixRMaj(sampleCount, width);
        for (int row = 0, previousIndex = 0; row < sampleCount; row++) {
            double sampleTime = firstTime + row * interval;
            while (previousIndex + 1 < frameCount() && getElapsedTime(previousIndex + 1) <= sampleTime) {
                previousIndex++;
            }
            int nextIndex = Math.min(previousIndex + 1, frameCount() - 1);
            double frameInterval = getElapsedTime(nextIndex) - getElapsedTime(previousIndex);
            float fraction = frameInterval > 0
                    ? (float) Math.max(0, (sampleTime - getElapsedTime(previousIndex)) / frameInterval)
                    : 0;
            ElementwiseKernel.addScaled(
                    values.data, previousIndex * width, 1 - fraction, samples.data, row * width, width);
            ElementwiseKernel.addScaled(values.data, nextIndex * width, fraction, samples.data, row * width, width);
        }
        return new FeatureMatrix(samples, source.origin());
    }

    private boolean matchesSampleTimes(double firstTime, double interval) {
        for (int frameIndex = 0; frameIndex < frameCount(); frameIndex++) {
            if (Math.abs(getElapsedTime(frameIndex) - firstTime - frameIndex * interval) > TOLERANCE_SECONDS) {
                return false;
            }
        }
        return true;
    }

    /** Returns the clip's frames with the recording's column {@code sourceColumns[i]} as column {@code i}. An absent column is missing. */
    FeatureMatrix decodeColumns(int[] sourceColumns) {
        return features.decodeFrames(startIndex, endIndex).selectColumns(sourceColumns);
    }

    /** Returns the time from the clip's first frame to the frame with the clip-relative {@code frameIndex}. */
    private double getElapsedTime(int frameIndex) {
        return (features.timestamps().getTimestamp(startIndex + frameIndex)
                        - features.timestamps().getTimestamp(startIndex))
                * timeScale;
    }

    private double getTime(int frameIndex) {
        return features.timestamps().getTimestamp(startIndex + frameIndex) * timeScale + timeOffset;
    }

    /**
     * Binary search for the first frame index in the recording that satisfies {@code predicate}, which must also be
     * true for all later indices. Returns the recording's frame count if no index satisfies it.
     */
    private int findFirstFrame(IntPredicate predicate) {
        int low = 0;
        for (int high = features.timestamps().frameCount(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (predicate.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
