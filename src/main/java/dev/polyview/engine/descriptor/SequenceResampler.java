package dev.polyview.engine.descriptor;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.geometry.SkeletonNormalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ejml.data.FMatrixRMaj;

/**
 * Aligns the clips of one sequence in time, and resamples them to the frame rate of an {@link InputSchema}. Timed clips
 * are positioned by {@link ClockAlignment}, and untimed clips are scaled linearly to the duration of the sequence.
 * Instances are immutable.
 *
 * <p>Times are in the schema's seconds. Without a {@linkplain InputSchema#hasKnownRate known rate}, those are not real
 * seconds: the input is assumed to have the training frame rate, and {@link #toInputSeconds} converts to its clock.
 */
public final class SequenceResampler {
    /**
     * The resampled frame count may be at most this multiple of the longest clip's frame count, plus
     * {@link #MAX_EXTRA_FRAMES}. A larger count indicates a wrong time unit or a gap in the timestamps.
     */
    private static final int MAX_UPSAMPLING_FACTOR = 50;

    private static final int MAX_EXTRA_FRAMES = 10_000;

    /** A clip with its view in the schema. */
    private record ViewClip(int viewIndex, InputSchema.View view, Clip clip) {
        boolean hasLandmarks() {
            return view.videoTerms().contains(VideoTerm.LANDMARKS);
        }

        /** Returns the columns that the view uses, with a skeleton's position and size removed. */
        FeatureMatrix decodeFrames() {
            FeatureMatrix decoded =
                    clip.decodeColumns(view.findColumnIndices(clip.features().featureSchema()));
            // The origin belongs to the recording, whereas the offsets are a copy.
            FeatureMatrix frames =
                    new FeatureMatrix(decoded.offsets(), decoded.origin().copy());
            SkeletonNormalizer.normalize(view.axisGroups(), frames.offsets(), frames.origin());
            return frames;
        }

        /** Returns the duration of the clip if it has the frame rate of the training clips. */
        double estimateDurationSeconds() {
            return clip.frameIntervalCount() / view.frameRate();
        }
    }

    /** The frames of the sequence that a clip covers. {@code firstTime} and {@code interval} are on the clip's clock. */
    private record SampleGrid(int firstIndex, int sampleCount, double firstTime, double interval) {}

    /**
     * The resampled frames of one view, without a descriptor.
     *
     * @param firstIndex the frame of the sequence at which the view starts
     * @param offsets shape [frames, used columns]; each column is shifted by a constant, and a missing one is zero
     * @param subjectStartRow the first row that shows a tracked subject, or 0 without one
     * @param subjectEndRow the row after the last that shows a tracked subject, or the row count without one
     */
    public record ViewFrames(
            int viewIndex, int firstIndex, FMatrixRMaj offsets, int subjectStartRow, int subjectEndRow) {}

    private final double frameRate;
    private final List<ViewClip> viewClips = new ArrayList<>();
    private final Map<String, Clip> clipsByView;
    private final ClockAlignment alignment;

    /** The schema's seconds in one second of the input's clock. */
    private final double timeScale;

    /** Aligns {@code clipsByView}, which is keyed by view name. Views that are not in {@code schema} are ignored. */
    public SequenceResampler(InputSchema schema, Map<String, Clip> clipsByView) {
        frameRate = schema.frameRate();
        for (int viewIndex = 0; viewIndex < schema.views().size(); viewIndex++) {
            InputSchema.View view = schema.views().get(viewIndex);
            Clip clip = clipsByView.get(view.name());
            if (clip != null) {
                viewClips.add(new ViewClip(viewIndex, view, clip));
            }
        }
        this.clipsByView = clipsByView;
        List<ViewClip> timedClips =
                viewClips.stream().filter(viewClip -> viewClip.clip.isTimed()).toList();
        alignment = new ClockAlignment(timedClips.stream().map(ViewClip::clip).toList());
        timeScale = schema.hasKnownRate()
                ? 1
                : findReferenceClip(timedClips)
                        .filter(viewClip -> viewClip.clip.duration() > 0)
                        .map(viewClip -> viewClip.estimateDurationSeconds() / viewClip.clip.duration())
                        .orElse(1.0);
    }

    public double toInputSeconds(double schemaSeconds) {
        return schemaSeconds / timeScale;
    }

    /** Validates the columns and the overlap of the clips, resamples the clip, and applies its view's descriptor. */
    public SequenceDescriptors computeDescriptors() {
        requireMatchingColumns();
        alignment.requireNoGap(clipsByView);
        int frameCount = countFrames(frameRate);
        Map<Integer, ViewDescriptors> descriptorsByView = new HashMap<>();
        for (ViewClip viewClip : viewClips) {
            descriptorsByView.put(viewClip.viewIndex, computeViewDescriptors(viewClip, frameCount));
        }
        SequenceDescriptors descriptors = new SequenceDescriptors(frameCount, descriptorsByView);
        return viewClips.stream().anyMatch(ViewClip::hasLandmarks) ? descriptors.trimToViews() : descriptors;
    }

    /** Resamples the stored features of each view that has a clip to {@code rate} frames per second of the schema. */
    public List<ViewFrames> resampleFrames(double rate) {
        int frameCount = countFrames(rate);
        List<ViewFrames> views = new ArrayList<>();
        for (ViewClip viewClip : viewClips) {
            SampleGrid grid = computeSampleGrid(viewClip.clip, rate, frameCount);
            FeatureMatrix samples =
                    viewClip.clip.resample(viewClip.decodeFrames(), grid.firstTime, grid.interval, grid.sampleCount);
            SampleGrid subject = trimToSubject(viewClip, grid);
            int startRow = subject.firstIndex - grid.firstIndex;
            views.add(new ViewFrames(
                    viewClip.viewIndex, grid.firstIndex, samples.offsets(), startRow, startRow + subject.sampleCount));
        }
        return views;
    }

    /** Throws a {@link BadInputException} that names the view if a clip's columns do not match the schema. */
    public void requireMatchingColumns() {
        for (ViewClip viewClip : viewClips) {
            try {
                viewClip.view.findColumnIndices(viewClip.clip.features().featureSchema());
            } catch (BadInputException mismatch) {
                throw mismatch.withLocation("view '" + viewClip.view.name() + "'");
            }
        }
    }

    /**
     * Returns the time from the first frame of any view to the last frame of any view.
     *
     * @throws BadInputException if the duration exceeds the limit set by {@link #MAX_UPSAMPLING_FACTOR}
     */
    public double computeDurationSeconds() {
        double durationSeconds = alignment.isEmpty()
                ? findReferenceClip(viewClips)
                        .map(ViewClip::estimateDurationSeconds)
                        .orElse(0.0)
                : timeScale * alignment.computeDurationSeconds();
        int maxClipFrameCount = viewClips.stream()
                .mapToInt(viewClip -> viewClip.clip.frameCount())
                .max()
                .orElse(1);
        double maxResampledFrameCount = (double) MAX_UPSAMPLING_FACTOR * maxClipFrameCount + MAX_EXTRA_FRAMES;
        if (durationSeconds * frameRate > maxResampledFrameCount) {
            throw new BadInputException(
                    "sequence duration %.0f s exceeds the maximum of %.0f s for clips of at most %d frames;"
                            + " check the timestamps for a wrong unit or for gaps",
                    durationSeconds, maxResampledFrameCount / frameRate, maxClipFrameCount);
        }
        return durationSeconds;
    }

    /** Returns the start and end of a view's clip in seconds from the start of the sequence. The clip must exist. */
    public TimeRange computeTimeRange(String viewName) {
        ViewClip viewClip = viewClips.stream()
                .filter(candidate -> candidate.view.name().equals(viewName))
                .findAny()
                .orElseThrow();
        double startSeconds = computeDelaySeconds(viewClip);
        double endSeconds = viewClip.clip.isTimed()
                ? startSeconds + timeScale * viewClip.clip.duration()
                : computeDurationSeconds();
        return new TimeRange(startSeconds, endSeconds, null, null);
    }

    /**
     * Returns the part of each clip between two times relative to the start of the sequence, keyed by view name. Views
     * with fewer than two frames in that range are omitted. If the range spans a gap between views, only the views
     * after it are returned.
     */
    public Map<String, Clip> sliceClips(double startSeconds, double endSeconds) {
        double durationSeconds = computeDurationSeconds();
        Map<String, Clip> slicesByView = new HashMap<>();
        for (ViewClip viewClip : viewClips) {
            double delaySeconds = computeDelaySeconds(viewClip);
            double clipScale = viewClip.clip.isTimed() ? 1 / timeScale : viewClip.clip.duration() / durationSeconds;
            viewClip.clip
                    .slice((startSeconds - delaySeconds) * clipScale, (endSeconds - delaySeconds) * clipScale)
                    .ifPresent(slice -> slicesByView.put(viewClip.view.name(), slice));
        }
        List<List<Clip>> groups = new ClockAlignment(
                        slicesByView.values().stream().filter(Clip::isTimed).toList())
                .groupOverlappingClips();
        groups.stream().limit(Math.max(0, groups.size() - 1)).forEach(slicesByView.values()::removeAll);
        return slicesByView;
    }

    private double computeDelaySeconds(ViewClip viewClip) {
        return viewClip.clip.isTimed() ? timeScale * alignment.getDelaySeconds(viewClip.clip) : 0;
    }

    private int countFrames(double rate) {
        return (int) Math.round(computeDurationSeconds() * rate) + 1;
    }

    private SampleGrid computeSampleGrid(Clip clip, double rate, int frameCount) {
        if (!clip.isTimed()) {
            return new SampleGrid(0, frameCount, 0, clip.duration() / Math.max(1, frameCount - 1));
        }
        double delaySeconds = alignment.getDelaySeconds(clip);
        double inputRate = rate * timeScale;
        int firstIndex = (int) Math.min(frameCount - 1, Math.round(delaySeconds * inputRate));
        int lastIndex = (int) Math.min(frameCount - 1, Math.round((delaySeconds + clip.duration()) * inputRate));
        return new SampleGrid(
                firstIndex, lastIndex - firstIndex + 1, firstIndex / inputRate - delaySeconds, 1 / inputRate);
    }

    /** Frames before the subject enters and after they leave are not part of the action. */
    private static SampleGrid trimToSubject(ViewClip viewClip, SampleGrid grid) {
        if (!viewClip.hasLandmarks() || viewClip.clip.findPerson() != PersonPresence.FOUND || grid.sampleCount <= 1) {
            return grid;
        }
        DoubleSummaryStatistics personTimes = viewClip.clip.summarizePersonTimes();
        int firstRow = Math.clamp(
                Math.round((personTimes.getMin() - grid.firstTime) / grid.interval), 0, grid.sampleCount - 1);
        int lastRow = Math.clamp(
                Math.round((personTimes.getMax() - grid.firstTime) / grid.interval), firstRow, grid.sampleCount - 1);
        return new SampleGrid(
                grid.firstIndex + firstRow,
                lastRow - firstRow + 1,
                grid.firstTime + firstRow * grid.interval,
                grid.interval);
    }

    private ViewDescriptors computeViewDescriptors(ViewClip viewClip, int frameCount) {
        Clip clip = viewClip.clip;
        SampleGrid grid = trimToSubject(viewClip, computeSampleGrid(clip, frameRate, frameCount));
        int sampleCount = grid.sampleCount;
        FeatureMatrix source = viewClip.decodeFrames();
        FeatureMatrix samples = clip.resample(source, grid.firstTime, grid.interval, sampleCount);
        if (viewClip.hasLandmarks()) {
            PoseDescriptor.scaleVelocities(samples.offsets(), (float) clip.computeSpeedFactor());
        }
        FeatureMatrix signals = null;
        if (viewClip.view.hasSignals()) {
            int signalCount = (int) Math.min(
                    Math.round((sampleCount - 1) * viewClip.view.selectSignalRate(frameRate) / frameRate) + 1,
                    (long) MAX_UPSAMPLING_FACTOR * clip.frameCount());
            signals = signalCount <= sampleCount
                    ? samples
                    : clip.resample(
                            source, grid.firstTime, grid.interval * (sampleCount - 1) / (signalCount - 1), signalCount);
        }
        return new ViewDescriptors(
                grid.firstIndex,
                viewClip.view.descriptorType().computeDescriptors(samples, frameRate),
                signals,
                clip.findPerson());
    }

    /** Returns the clip whose view's frame rate is closest, by ratio, to the schema's. The longest clip wins a tie. */
    private Optional<ViewClip> findReferenceClip(List<ViewClip> candidates) {
        return candidates.stream()
                .min(Comparator.<ViewClip>comparingDouble(
                                viewClip -> Math.abs(Math.log(viewClip.view.frameRate() / frameRate)))
                        .thenComparingDouble(viewClip -> -viewClip.clip.frameIntervalCount()));
    }
}
