package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.LiveVideoExtractor;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.instant.InstantEncoder;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Emits the states and segments of a stream, which it decodes with a fixed lag. */
final class StreamDecoder {
    /** On the input's clock. */
    private static final double STATE_INTERVAL_SECONDS = 0.2;

    /** A state waits for later input, which makes it more accurate, as long as it stays within this time. */
    private static final double MAX_STATE_DELAY_SECONDS = 0.92;

    /** The extractor's delay, and the wait for the images that complete a step. */
    private static final double VIDEO_DELAY_SECONDS = LiveVideoExtractor.DELAY_SECONDS + 0.08;

    /** An interval is final at the latest when the decoder has seen this many instants after it. */
    private static final int DECODING_LAG_STEPS = 30;

    /** Keeps a stream's first windows from excluding a view by chance. */
    private static final int PRIOR_RANGE_WINDOW_COUNT = 3;

    private static final double MAX_UNCOUNTED_SECONDS = 40;

    /** The states from one count of the repetitions to the next. */
    private static final int STATES_PER_COUNT = 2;

    private final Model model;
    private final StreamRecording recording;
    private final ContinuousRecognizer recognizer;
    private final RangeMonitor ranges;
    private final SegmentBuilder segments;
    private final Consumer<State> stateListener;
    private final Consumer<Segment> segmentListener;
    private final TaskContext context = TaskContext.of(new ParallelExecutor(1));
    private final double retainedSeconds;
    private final double maxDelaySeconds;
    private long stateCount;
    private LabelDecoder.@Nullable Interval countedInterval;
    private @Nullable Integer repetitionCount;

    StreamDecoder(
            Recognizer clipRecognizer,
            StreamRecording recording,
            Consumer<State> stateListener,
            Consumer<Segment> segmentListener) {
        this.recording = recording;
        this.stateListener = stateListener;
        this.segmentListener = segmentListener;
        model = clipRecognizer.model();
        ranges = new RangeMonitor(model, PRIOR_RANGE_WINDOW_COUNT);
        recognizer = new ContinuousRecognizer(clipRecognizer, recording, /* isLive= */ true, ranges);
        segments = new SegmentBuilder(clipRecognizer, recording, recognizer, countUncountedSteps(model));
        retainedSeconds = countRetainedSteps(model) * recognizer.stepSeconds;
        boolean hasVideo = recording.views().stream().anyMatch(StreamView::isVideo);
        // A state must be sent before its instant can be final.
        maxDelaySeconds = Math.min(
                MAX_STATE_DELAY_SECONDS - (hasVideo ? VIDEO_DELAY_SECONDS : 0),
                (InstantEncoder.LOOKAHEAD_STEPS - 1) * recognizer.stepSeconds / recording.timeScale());
    }

    /** Returns how far back the frames may still be read. */
    static int countRetainedSteps(Model model) {
        return countUncountedSteps(model)
                + DECODING_LAG_STEPS
                + ContinuousRecognizer.countLookaheadSteps(model, /* isLive= */ true);
    }

    /** Reads the steps that end by {@code inputSeconds}. */
    void readUntil(double inputSeconds) {
        while (getStepEnd(recognizer.stepCount() + 1) <= inputSeconds + TimeRange.TOLERANCE_SECONDS) {
            long stepCount = recognizer.stepCount() + 1;
            recognizer.readUntil(stepCount, context);
            emitStates(getStepEnd(stepCount + 1) - maxDelaySeconds, getStepEnd(stepCount));
            emitSegments(recognizer.decoder.commit(DECODING_LAG_STEPS), Double.POSITIVE_INFINITY);
            segments.recordRepetitions(recognizer.decoder.getBestPath().getFirst());
            double oldestSeconds = recording.toInputSeconds(stepCount * recognizer.stepSeconds - retainedSeconds);
            recording.views().forEach(view -> view.removeBefore(oldestSeconds));
        }
    }

    void finish() {
        double lastSeconds = recording.views().stream()
                .mapToDouble(StreamView::getNewestSeconds)
                .max()
                .orElseThrow();
        double durationSeconds = recording.fromInputSeconds(lastSeconds)
                + 1 / model.projection().schema().frameRate();
        recognizer.finish(Math.max(1, Math.round(durationSeconds / recognizer.stepSeconds)), context);
        emitStates(lastSeconds, Double.POSITIVE_INFINITY);
        emitSegments(recognizer.decoder.getBestPath(), durationSeconds);
    }

    private static int countUncountedSteps(Model model) {
        return SegmentBuilder.countSteps(model, MAX_UNCOUNTED_SECONDS);
    }

    private double getStepEnd(long stepCount) {
        return recording.toInputSeconds(stepCount * recognizer.stepSeconds);
    }

    /** Emits the states before {@code endSeconds}, given that the input has been read up to {@code readSeconds}. */
    private void emitStates(double endSeconds, double readSeconds) {
        for (double seconds = getStateSeconds();
                seconds < Math.min(endSeconds, readSeconds);
                seconds = getStateSeconds()) {
            double schemaSeconds = recording.fromInputSeconds(seconds);
            ContinuousRecognizer.Estimate estimate =
                    recognizer.estimateState((long) (schemaSeconds / recognizer.stepSeconds));
            LabelDecoder.Interval interval = estimate.interval();
            boolean isBackground = recognizer.isBackground(interval);
            stateListener.accept(new State(
                    SegmentBuilder.roundSeconds(seconds),
                    recording.views().stream()
                            .mapToDouble(view -> view.findReceivedSeconds(readSeconds))
                            .max()
                            .orElseThrow(),
                    isBackground ? null : model.labels().get(interval.state()),
                    estimate.probability(),
                    isBackground ? null : countRepetitions(interval),
                    ranges.createWarnings()));
            stateCount++;
        }
    }

    private double getStateSeconds() {
        return recording.originSeconds() + (stateCount + 0.5) * STATE_INTERVAL_SECONDS;
    }

    /** The count does not fall while the action continues. */
    private @Nullable Integer countRepetitions(LabelDecoder.Interval interval) {
        boolean isContinued = countedInterval != null
                && countedInterval.state() == interval.state()
                && countedInterval.end() > interval.start();
        if (!isContinued || stateCount % STATES_PER_COUNT == 0) {
            SegmentBuilder.Repetitions repetitions =
                    segments.findRepetitions(interval, interval.end() * recognizer.stepSeconds);
            Integer previous = isContinued ? repetitionCount : null;
            repetitionCount = repetitions == null
                    ? previous
                    : Integer.valueOf(Math.max(repetitions.count(), requireNonNullElse(previous, 0)));
        }
        countedInterval = interval;
        return repetitionCount;
    }

    private void emitSegments(List<LabelDecoder.Interval> intervals, double durationSeconds) {
        intervals.forEach(interval ->
                segments.createSegment(interval, durationSeconds, context).ifPresent(segmentListener));
    }
}
