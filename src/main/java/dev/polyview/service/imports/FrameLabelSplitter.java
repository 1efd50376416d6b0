package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.annotation.FrameLabels;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.video.VideoReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;

/** Splits a long recording into sequences, given a label for each frame. */
final class FrameLabelSplitter {
    private static final int MAX_SEQUENCES = 20_000;

    /** Devices that start and stop together still differ by a few frames. */
    private static final int FRAME_COUNT_TOLERANCE = 3;

    private FrameLabelSplitter() {}

    /** Returns a sequence for each run of equal labels, named after the recording and the run's first frame. */
    static List<StagedSequence> split(
            StagedSequence recording,
            FrameLabels labels,
            Collection<String> idleLabels,
            FileStager stager,
            Consumer<String> warningListener) {
        Map<String, FrameFeatures> features = new HashMap<>();
        Map<String, ViewTiming> views = new TreeMap<>();
        recording.views().forEach((view, clip) -> {
            FrameFeatures viewFeatures = stager.loadFeatures(clip);
            features.put(view, viewFeatures);
            views.put(
                    view,
                    new ViewTiming(
                            viewFeatures.timestamps(),
                            viewFeatures.sourceFrameCount(),
                            clip.clip().span()));
        });
        ViewTiming reference = findReferenceView(labels, views.values());
        List<StagedSequence> sequences = new ArrayList<>();
        for (FrameLabels.Run run : findLabelledRuns(labels, idleLabels)) {
            StagedSequence sequence = StagedSequence.of(
                    new SpanName(recording.name(), run.from()).format(),
                    recording.actor(),
                    run.label(),
                    recording.tags());
            SortedMap<String, StagedClip> clips = new TreeMap<>();
            recording.views().forEach((view, clip) -> {
                TimeRange range = mapRunToView(run, labels, requireNonNull(views.get(view)), reference);
                try {
                    clips.put(view, clip.withTimeRange(range, new Clip(requireNonNull(features.get(view)), range)));
                } catch (BadInputException _) {
                    // The view does not cover this range, because its device started late or stopped early.
                }
            });
            if (clips.isEmpty()) {
                warningListener.accept(
                        "The label '%s' of the sequence '%s' is not imported, because no view retains a frame in its time range."
                                .formatted(run.label(), sequence.name()));
            } else {
                sequences.add(sequence.withViews(clips));
            }
        }
        return sequences;
    }

    private record ViewTiming(FrameTimestamps timestamps, int sourceFrameCount, TimeRange range) {
        /** Returns the frame's time on this view's clock. A file without timestamps uses its frame rate. */
        double getSeconds(int sourceFrame) {
            int last = timestamps.frameCount() - 1;
            long frame = Math.ceilDiv((long) sourceFrame * timestamps.frameCount(), sourceFrameCount);
            double time = frame <= last
                    ? timestamps.getTimestamp((int) frame)
                    : timestamps.getTimestamp(last)
                            + (timestamps.getTimestamp(last) - timestamps.getTimestamp(0)) / Math.max(1, last);
            return timestamps.isInSeconds() ? time : time / rate();
        }

        double rate() {
            return requireNonNullElse(range.rate(), VideoReader.DEFAULT_FRAME_RATE);
        }

        boolean isTimed() {
            return timestamps.isInSeconds() || range.rate() != null;
        }

        double offset() {
            return requireNonNullElse(range.offset(), 0.0);
        }

        TimeRange createRange(double start, double end) {
            return new TimeRange(start, end, null, timestamps.isInSeconds() ? null : rate());
        }
    }

    /** Returns the runs that have a non-idle label. */
    private static List<FrameLabels.Run> findLabelledRuns(FrameLabels labels, Collection<String> idleLabels) {
        List<FrameLabels.Run> runs = labels.runs().stream()
                .filter(run -> !run.label().isEmpty() && !idleLabels.contains(run.label()))
                .toList();
        if (runs.size() > MAX_SEQUENCES) {
            throw new BadInputException(
                    "the labels contain %,d runs, which exceeds the maximum of %,d", runs.size(), MAX_SEQUENCES);
        }
        if (runs.stream().allMatch(run -> run.to() - run.from() == 1)) {
            throw new BadInputException(
                    "the labels contain 0 runs of more than one frame; expected an action's label in consecutive frames");
        }
        return runs;
    }

    /** Returns the first view whose frame count matches the number of labels. */
    private static ViewTiming findReferenceView(FrameLabels labels, Collection<ViewTiming> views) {
        return views.stream()
                .filter(view -> matchesLabelCount(view, labels))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "there are %d labels, but the recording's views have %s frames",
                        labels.frameCount(),
                        views.stream().map(ViewTiming::sourceFrameCount).toList()));
    }

    /** A view with one frame for each label is split at those frames. Any other view is split at the same times. */
    private static TimeRange mapRunToView(
            FrameLabels.Run run, FrameLabels labels, ViewTiming view, ViewTiming reference) {
        if (matchesLabelCount(view, labels)) {
            return view.createRange(view.getSeconds(run.from()), view.getSeconds(run.to()));
        }
        double begin = reference.getSeconds(0);
        double end = reference.getSeconds(reference.sourceFrameCount);
        double viewBegin = view.getSeconds(0);
        double viewEnd = view.getSeconds(view.sourceFrameCount);
        double shift = reference.offset() - view.offset();
        boolean timed = view.isTimed() && reference.isTimed();
        boolean sharesClock = timed && viewBegin < end + shift && begin + shift < viewEnd;
        DoubleUnaryOperator toViewTime = seconds -> sharesClock
                ? seconds + shift
                : viewBegin + (seconds - begin) * (timed ? 1 : (viewEnd - viewBegin) / (end - begin));
        return view.createRange(
                toViewTime.applyAsDouble(reference.getSeconds(run.from())),
                toViewTime.applyAsDouble(reference.getSeconds(run.to())));
    }

    private static boolean matchesLabelCount(ViewTiming view, FrameLabels labels) {
        return Math.abs(view.sourceFrameCount - labels.frameCount()) <= FRAME_COUNT_TOLERANCE;
    }
}
