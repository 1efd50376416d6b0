package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.instant.InstantEncoder;
import dev.polyview.engine.instant.InstantModel;
import dev.polyview.engine.instant.InstantScorer;
import dev.polyview.engine.instant.InstantScores;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.math.Median;
import dev.polyview.engine.recognition.ActionStatistics;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Labels the instants of a recording step by step, for timelines and streams alike. An instant gets live scores once
 * {@link InstantEncoder#LIVE_LOOKAHEAD_STEPS} have been read, and passes to the decoder when its scores are final.
 */
final class ContinuousRecognizer {
    /** A classifier of instants is weak if its median label has a larger held-out residual. */
    private static final double MAX_INSTANT_RESIDUAL = 0.65;

    /** Motion cannot be measured on fewer frames. */
    static final int MIN_ACTIVITY_FRAMES = 4;

    private static final double MIN_SPARSE_ACTIVITY_SECONDS = 1.5;

    /** The length and the interval of the windows of the range check. */
    static final int RANGE_CHECK_STEPS = 12;

    private static final int RANGE_CHECK_INTERVAL_STEPS = 6;

    /** The newest instants have little evidence after them, so the full costs would delay each change of label. */
    private static final double MAX_LIVE_COST = 0.5;

    /** An instant that has not passed to the decoder. */
    private static final class PendingInstant {
        /** Empty if nothing or nobody can be seen. */
        final Set<String> views;

        final boolean isActive;

        @Nullable
        InstantScores scores;

        PendingInstant(Set<String> views, boolean isActive) {
            this.views = views;
            this.isActive = isActive;
        }
    }

    /** The interval that contains an instant as far as is known, and the probability of its state at that instant. */
    record Estimate(LabelDecoder.Interval interval, double probability) {}

    final double stepSeconds;
    final LabelDecoder decoder;
    private final Recognizer recognizer;
    private final InputSchema schema;
    private final Recording recording;
    private final boolean isLive;
    private final int lookaheadSteps;

    /** The window in which motion is measured if the usual one has too few frames, as in slow input or a dropout. */
    private final double sparseActivitySeconds;

    private final RangeMonitor ranges;
    private final Emissions emissions;
    private final double[] liveEntryCosts;
    private final @Nullable InstantScorer instantScorer;
    private final @Nullable WindowScorer windowScorer;
    private final List<PendingInstant> pending = new ArrayList<>();
    private Set<String> excludedViews;
    private long stepCount;

    /** The recording's length in steps, once it is known. */
    private long instantCount = Long.MAX_VALUE;

    /**
     * @param isLive whether {@link #estimateState} is used, and {@code ranges} is updated as the recording is read
     */
    ContinuousRecognizer(Recognizer recognizer, Recording recording, boolean isLive, RangeMonitor ranges) {
        this.recognizer = recognizer;
        this.recording = recording;
        this.isLive = isLive;
        this.ranges = ranges;
        excludedViews = ranges.getViewsInOtherUnits();
        Model model = recognizer.model();
        schema = model.projection().schema();
        stepSeconds = model.selectStepSeconds();
        sparseActivitySeconds = schema.views().stream()
                .mapToDouble(view -> 2 * MIN_ACTIVITY_FRAMES / view.frameRate())
                .reduce(MIN_SPARSE_ACTIVITY_SECONDS, Math::max);
        lookaheadSteps = countLookaheadSteps(model, isLive);
        emissions = new Emissions(model, stepSeconds);
        liveEntryCosts = Arrays.stream(emissions.entryCosts)
                .map(cost -> Math.min(MAX_LIVE_COST, cost))
                .toArray();
        decoder = new LabelDecoder(emissions.entryCosts);
        InstantModel instants = model.instantModel();
        instantScorer = instants == null
                ? null
                : new InstantScorer(instants, schema, model.personViews(), recording.openCursors());
        windowScorer = usesWindows(model, isLive) ? new WindowScorer(recognizer, recording) : null;
    }

    /**
     * The classifier of clips is far slower than that of instants. It adds much for video and to a weak classifier of
     * instants, a little after training on trimmed clips, and nothing after training in context.
     */
    private static boolean usesWindows(Model model, boolean isLive) {
        InstantModel instants = model.instantModel();
        List<InputSchema.View> views = model.projection().schema().views();
        return instants == null
                || instants.classifiers().size() < views.size()
                || views.stream().anyMatch(view -> view.featureSchema().kind() == ViewKind.VIDEO)
                || Median.of(instants.heldOutResiduals().stream().mapToDouble(Double::doubleValue))
                        > MAX_INSTANT_RESIDUAL
                || !(isLive || instants.hasContext());
    }

    long stepCount() {
        return stepCount;
    }

    /** Returns the number of steps from the start of an instant until it passes to the decoder. */
    static int countLookaheadSteps(Model model, boolean isLive) {
        return Math.max(
                InstantEncoder.LOOKAHEAD_STEPS,
                usesWindows(model, isLive) ? WindowScorer.selectMaxLength(model) * 3 / 2 : 0);
    }

    /** Reads the recording up to the end of step {@code endStep}, exclusive. It must have all frames before then. */
    void readUntil(long endStep, TaskContext context) {
        if (windowScorer != null) {
            windowScorer.scoreUntil(endStep, endStep == instantCount, ranges.getViewsInOtherUnits(), context);
        }
        while (stepCount < endStep) {
            readStep();
        }
    }

    /** Reads the rest of a recording of {@code endStep} steps, and passes all its instants to the decoder. */
    void finish(long endStep, TaskContext context) {
        instantCount = endStep;
        readUntil(endStep, context);
        while (decoder.instantCount() < instantCount) {
            readStep();
        }
    }

    /** Continues the decoder with the provisional scores. The newest known instant replaces any later one. */
    Estimate estimateState(long instant) {
        LabelDecoder continuation = new LabelDecoder(decoder);
        long target = Math.min(instant, decoder.instantCount() + pending.size() - 1);
        double[] probabilities = new double[liveEntryCosts.length];
        boolean isPending = false;
        for (PendingInstant next : pending) {
            double[] windowScores = getWindowScores(continuation.instantCount(), next);
            if (windowScores == null && instantScorer == null && !next.views.isEmpty()) {
                windowScores = requireNonNull(windowScorer).getNewestScores();
            }
            if (continuation.instantCount() == target) {
                probabilities = emissions.computeProbabilities(next.scores, windowScores);
                isPending = true;
            }
            continuation.addInstant(
                    emissions.computeGains(next.scores, windowScores, next.isActive, !next.views.isEmpty()),
                    probabilities,
                    liveEntryCosts);
        }
        List<LabelDecoder.Interval> path = continuation.getBestPath();
        LabelDecoder.Interval interval = path.stream()
                .filter(candidate -> candidate.end() > target)
                .findFirst()
                .orElse(path.getLast());
        return new Estimate(interval, isPending ? probabilities[interval.state()] : interval.probability());
    }

    boolean isBackground(LabelDecoder.Interval interval) {
        return interval.state() == emissions.backgroundState || interval.end() == interval.start();
    }

    /** Returns the views that have frames between two times, without those in other units. */
    Map<String, Clip> sliceClips(double startSeconds, double endSeconds) {
        Map<String, Clip> clips = new HashMap<>(recording.sliceClips(startSeconds, endSeconds));
        clips.keySet().removeAll(ranges.getViewsInOtherUnits());
        return clips;
    }

    private void readStep() {
        stepCount++;
        if (instantScorer != null) {
            instantScorer.readStep();
        }
        long newest = stepCount - InstantEncoder.LIVE_LOOKAHEAD_STEPS;
        if (newest >= 0 && newest < instantCount) {
            checkRanges();
            pending.add(createPendingInstant(newest));
            if (isLive) {
                scoreInstant(newest, /* isLive= */ true);
            }
        }
        scoreInstant(stepCount - InstantEncoder.LOOKAHEAD_STEPS, /* isLive= */ false);
        if (decoder.instantCount() <= stepCount - lookaheadSteps && !pending.isEmpty()) {
            PendingInstant oldest = pending.removeFirst();
            double[] windowScores = getWindowScores(decoder.instantCount(), oldest);
            decoder.addInstant(
                    emissions.computeGains(oldest.scores, windowScores, oldest.isActive, !oldest.views.isEmpty()),
                    emissions.computeProbabilities(oldest.scores, windowScores),
                    emissions.entryCosts);
            if (windowScorer != null) {
                windowScorer.removeBefore(decoder.instantCount());
            }
        }
    }

    private void scoreInstant(long instant, boolean isLive) {
        if (instantScorer != null && instant >= 0 && instant < instantCount) {
            PendingInstant target = pending.get((int) (instant - decoder.instantCount()));
            target.scores = instantScorer.score(instant, target.views, isLive);
        }
    }

    private double @Nullable [] getWindowScores(long index, PendingInstant instant) {
        return windowScorer == null || instant.views.isEmpty() ? null : windowScorer.getScores(index);
    }

    private void checkRanges() {
        if (stepCount % RANGE_CHECK_INTERVAL_STEPS == 0
                && stepCount <= instantCount
                && (isLive || ranges.hasMismatchedViews())) {
            Map<String, Clip> window =
                    recording.sliceClips((stepCount - RANGE_CHECK_STEPS) * stepSeconds, stepCount * stepSeconds);
            excludedViews = isLive ? ranges.addWindow(window) : ranges.findExcludedViews(window);
        }
    }

    private PendingInstant createPendingInstant(long instant) {
        double seconds = Math.max(stepSeconds, ActionStatistics.getActivitySeconds(schema));
        double endSeconds = Math.min((instant + 0.5) * stepSeconds + seconds / 2, stepCount * stepSeconds);
        Map<String, Clip> clips = sliceIncludedClips(endSeconds - seconds, endSeconds);
        if (clips.values().stream().allMatch(clip -> clip.frameCount() < MIN_ACTIVITY_FRAMES)) {
            clips = sliceIncludedClips(endSeconds - Math.max(seconds, sparseActivitySeconds), endSeconds);
        }
        // A person who enters or leaves is not tracked yet, so one frame in the window suffices.
        clips.entrySet()
                .removeIf(view -> recognizer.model().personViews().contains(view.getKey())
                        && view.getValue().lacksPersonThroughout());
        Set<String> views = new HashSet<>(clips.isEmpty() ? List.of() : schema.viewNames());
        views.removeAll(excludedViews);
        return new PendingInstant(
                views, requireNonNull(recognizer.model().actionStatistics()).isActive(clips, schema));
    }

    private Map<String, Clip> sliceIncludedClips(double startSeconds, double endSeconds) {
        Map<String, Clip> clips = new HashMap<>(recording.sliceClips(startSeconds, endSeconds));
        clips.keySet().removeAll(excludedViews);
        return clips;
    }
}
