package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts the scene cuts in a recording's video. An abrupt change in a sensor is an impact, not a cut. */
final class SceneCutCounter {
    /** A scene cut is a change between two frames that exceeds this multiple of the changes before and after it. */
    private static final double MIN_CHANGE_RATIO = 2;

    /** The frames after a step that its score reads. */
    private static final int LOOKAHEAD_FRAMES = 2;

    private final Model model;
    private final InputSchema schema;
    private final Recording recording;
    private final List<String> videoViews;
    private final long framesPerStep;
    private final SortedMap<Long, Double> scoresByStep = new TreeMap<>();

    SceneCutCounter(Model model, Recording recording) {
        this.model = model;
        this.recording = recording;
        schema = model.projection().schema();
        videoViews = schema.views().stream()
                .filter(view -> view.featureSchema().kind() == ViewKind.VIDEO)
                .map(InputSchema.View::name)
                .toList();
        framesPerStep = Math.round(model.selectStepSeconds() * schema.frameRate());
    }

    /** Returns the sum of the scores, each from 0 to 1, of the steps from {@code startStep} up to {@code endStep}. */
    double countCuts(long startStep, long endStep) {
        double count = 0;
        for (long step = startStep; !videoViews.isEmpty() && step < endStep; step++) {
            count += scoresByStep.computeIfAbsent(step, this::computeScore);
        }
        return count;
    }

    /** Returns the number of steps that must follow a step before it can be counted. */
    long getLookaheadSteps() {
        return Math.ceilDiv(LOOKAHEAD_FRAMES, framesPerStep);
    }

    void removeBefore(long step) {
        scoresByStep.headMap(step).clear();
    }

    private double computeScore(long step) {
        double[] changes = LongStream.range(step * framesPerStep - 1, (step + 1) * framesPerStep + LOOKAHEAD_FRAMES)
                .mapToDouble(this::computeChange)
                .toArray();
        double maxRatio = IntStream.range(1, changes.length - LOOKAHEAD_FRAMES)
                .mapToDouble(index -> changes[index]
                        / Math.max(Float.MIN_NORMAL, Math.max(changes[index - 1], changes[index + LOOKAHEAD_FRAMES])))
                .max()
                .orElse(0);
        return Math.clamp(maxRatio / MIN_CHANGE_RATIO - 1, 0, 1);
    }

    /** Compares a frame with its predecessor. */
    private double computeChange(long frame) {
        Map<String, Clip> clips = new HashMap<>(
                recording.sliceClips((frame - 1.5) / schema.frameRate(), (frame + 0.5) / schema.frameRate()));
        clips.keySet().retainAll(videoViews);
        return requireNonNull(model.actionStatistics()).computeVariance(clips, schema);
    }
}
