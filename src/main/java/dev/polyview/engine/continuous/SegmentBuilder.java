package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts the decoder's intervals to segments, and counts their repetitions. A long interval is counted in parts, which
 * bounds the memory, and lets a stream discard its old frames. Intervals must be passed in order.
 */
final class SegmentBuilder {
    private static final int MIN_UNCOUNTED_STEPS = 200;
    private static final int MAX_VERIFIED_STEPS = 100;
    private static final double MIN_TRUSTED_PROBABILITY = 0.55;

    /** Bounds the memory of a stream whose action never ends. The count is not limited. */
    private static final int MAX_RECORDED_TIMES = 10_000;

    /** The number of repetitions, and the times at which the latest ended, on the input's clock. */
    record Repetitions(int count, List<Double> endSeconds) {}

    private final Recognizer clipRecognizer;
    private final Model model;
    private final int maxUncountedSteps;
    private final Recording recording;
    private final ContinuousRecognizer recognizer;

    // The recorded repetitions are those of an interval of this state, up to this time.
    private int recordedState = -1;
    private double recordedUntilSeconds;
    private Repetitions recorded = new Repetitions(0, List.of());

    /** Repetitions are recorded when {@code maxUncountedSteps} of an interval have not been. */
    SegmentBuilder(
            Recognizer clipRecognizer, Recording recording, ContinuousRecognizer recognizer, int maxUncountedSteps) {
        this.maxUncountedSteps = maxUncountedSteps;
        this.clipRecognizer = clipRecognizer;
        model = clipRecognizer.model();
        this.recording = recording;
        this.recognizer = recognizer;
    }

    /** Returns nothing for the background or a novel action. No segment ends after {@code durationSeconds}. */
    Optional<Segment> createSegment(LabelDecoder.Interval interval, double durationSeconds, TaskContext context) {
        double endSeconds = Math.min(durationSeconds, interval.end() * recognizer.stepSeconds);
        if (recognizer.isBackground(interval) || isNovel(interval, endSeconds, context)) {
            return Optional.empty();
        }
        for (long end = interval.start() + maxUncountedSteps; end < interval.end(); end += maxUncountedSteps / 4) {
            recordRepetitions(
                    new LabelDecoder.Interval(interval.state(), interval.start(), end, interval.probability()));
        }
        Repetitions repetitions = findRepetitions(interval, endSeconds);
        return Optional.of(new Segment(
                model.labels().get(interval.state()),
                roundSeconds(recording.toInputSeconds(interval.start() * recognizer.stepSeconds)),
                roundSeconds(recording.toInputSeconds(endSeconds)),
                interval.probability(),
                repetitions == null ? null : repetitions.count,
                repetitions == null ? null : repetitions.endSeconds));
    }

    /** Returns the repetitions from the start of the interval up to {@code endSeconds}, or null if its action has none. */
    @Nullable
    Repetitions findRepetitions(LabelDecoder.Interval interval, double endSeconds) {
        Repetitions earlier = continuesRecord(interval) ? recorded : new Repetitions(0, List.of());
        List<Double> times = findTimes(interval, endSeconds);
        return times == null && earlier.count == 0 ? null : appendTimes(earlier, times == null ? List.of() : times);
    }

    /** Records the first half of the uncounted repetitions of the oldest interval that is not final, if there are enough. */
    void recordRepetitions(LabelDecoder.Interval interval) {
        double startSeconds = getUncountedStart(interval);
        double endSeconds = interval.end() * recognizer.stepSeconds;
        if (recognizer.isBackground(interval)
                || endSeconds - startSeconds < maxUncountedSteps * recognizer.stepSeconds) {
            return;
        }
        double middleSeconds = (startSeconds + endSeconds) / 2;
        List<Double> times = requireNonNullElse(findTimes(interval, endSeconds), List.<Double>of());
        int count = (int) times.stream().filter(time -> time <= middleSeconds).count();
        // A repetition that is under way in the middle stays whole, unless a long pause precedes it.
        boolean endsAtRepetition = count > 0 && times.get(count - 1) > (startSeconds + middleSeconds) / 2;
        recorded = appendTimes(
                continuesRecord(interval) ? recorded : new Repetitions(0, List.of()), times.subList(0, count));
        recordedUntilSeconds = endsAtRepetition ? times.get(count - 1) : (startSeconds + middleSeconds) / 2;
        recordedState = interval.state();
    }

    /** Returns the number of steps in {@code seconds}, or more for a slow sensor. */
    static int countSteps(Model model, double seconds) {
        return (int) Math.max(MIN_UNCOUNTED_STEPS, seconds / model.selectStepSeconds());
    }

    static double roundSeconds(double seconds) {
        return Math.rint(1000 * seconds) / 1000;
    }

    /** Applies the classifier of clips, which separates similar actions better, to the end of an uncertain interval. */
    private boolean isNovel(LabelDecoder.Interval interval, double endSeconds, TaskContext context) {
        if (interval.probability() >= MIN_TRUSTED_PROBABILITY) {
            return false;
        }
        long startStep = Math.max(interval.start(), interval.end() - MAX_VERIFIED_STEPS);
        Map<String, Clip> clips = recognizer.sliceClips(startStep * recognizer.stepSeconds, endSeconds);
        return !clips.isEmpty()
                && clipRecognizer
                        .scoreWindows(List.of(clips), context)
                        .getFirst()
                        .isNovel();
    }

    private boolean continuesRecord(LabelDecoder.Interval interval) {
        return interval.state() == recordedState && interval.start() * recognizer.stepSeconds < recordedUntilSeconds;
    }

    private double getUncountedStart(LabelDecoder.Interval interval) {
        return continuesRecord(interval) ? recordedUntilSeconds : interval.start() * recognizer.stepSeconds;
    }

    /** Returns the ends of the repetitions that are not recorded, in the schema's seconds. */
    private @Nullable List<Double> findTimes(LabelDecoder.Interval interval, double endSeconds) {
        double startSeconds = getUncountedStart(interval);
        Map<String, Clip> clips = recognizer.sliceClips(startSeconds, endSeconds);
        List<Double> times = clips.isEmpty()
                ? null
                : model.repetitionModel().findRepetitions(model.projection().schema(), interval.state(), clips);
        return times == null
                ? null
                : times.stream()
                        .map(time -> Math.min(endSeconds, startSeconds + recording.timeScale() * time))
                        .toList();
    }

    private Repetitions appendTimes(Repetitions earlier, List<Double> times) {
        List<Double> endSeconds = Stream.concat(
                        earlier.endSeconds.stream(),
                        times.stream().map(time -> roundSeconds(recording.toInputSeconds(time))))
                .skip(Math.max(0, earlier.endSeconds.size() - MAX_RECORDED_TIMES))
                .toList();
        return new Repetitions(earlier.count + times.size(), endSeconds);
    }
}
