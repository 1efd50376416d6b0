package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.instant.ClipCursor;
import dev.polyview.engine.instant.FrameCursor;
import dev.polyview.engine.instant.InstantEncoder;
import dev.polyview.engine.recognition.InferenceMemory;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the actions in a complete recording, by decoding all its instants at once. */
public final class Segmenter {
    private static final int MAX_STEP_COUNT = 2_000_000;

    /** The steps whose windows are scored in parallel. */
    private static final int STEPS_PER_BLOCK = 256;

    private static final double MAX_UNCOUNTED_SECONDS = 120;

    private record ClipRecording(InputSchema schema, Map<String, Clip> clips, SequenceResampler resampler)
            implements Recording {
        @Override
        public Map<String, FrameCursor> openCursors() {
            return schema.views().stream()
                    .filter(view -> clips.containsKey(view.name()))
                    .collect(Collectors.toMap(
                            InputSchema.View::name,
                            view -> new ClipCursor(resampler, view, requireNonNull(clips.get(view.name())))));
        }

        @Override
        public Map<String, Clip> sliceClips(double startSeconds, double endSeconds) {
            return resampler.sliceClips(startSeconds, endSeconds);
        }

        @Override
        public double timeScale() {
            return 1 / resampler.toInputSeconds(1);
        }

        @Override
        public double toInputSeconds(double seconds) {
            return resampler.toInputSeconds(seconds);
        }
    }

    private Segmenter() {}

    /** Idle intervals, empty scenes and unknown actions have no segment. */
    public static Segmentation findSegments(Recognizer recognizer, Map<String, Clip> clips, TaskContext context) {
        Model model = recognizer.model();
        InputSchema schema = model.projection().schema();
        SequenceResampler resampler = new SequenceResampler(schema, clips);
        resampler.requireMatchingColumns();
        double durationSeconds = resampler.computeDurationSeconds() + 1 / schema.frameRate();
        double stepSeconds = model.selectStepSeconds();
        long stepCount = Math.max(1, Math.round(durationSeconds / stepSeconds));
        if (stepCount > MAX_STEP_COUNT) {
            throw new BadInputException(
                    "recording duration %.0f s exceeds this model's maximum of %.0f s; split the recording",
                    resampler.toInputSeconds(durationSeconds), resampler.toInputSeconds(stepSeconds * MAX_STEP_COUNT));
        }
        Recording recording = new ClipRecording(schema, clips, resampler);
        RangeMonitor ranges = checkRanges(model, recording, durationSeconds);
        ContinuousRecognizer continuous = new ContinuousRecognizer(recognizer, recording, /* isLive= */ false, ranges);
        for (long endStep = STEPS_PER_BLOCK; endStep < stepCount; endStep += STEPS_PER_BLOCK) {
            continuous.readUntil(endStep, context);
            context.reportProgress((double) STEPS_PER_BLOCK / stepCount);
        }
        continuous.finish(stepCount, context);
        SegmentBuilder builder = new SegmentBuilder(
                recognizer, recording, continuous, SegmentBuilder.countSteps(model, MAX_UNCOUNTED_SECONDS));
        List<Segment> segments = new ArrayList<>();
        for (LabelDecoder.Interval interval : continuous.decoder.getBestPath()) {
            context.throwIfCancelled();
            builder.createSegment(interval, durationSeconds, context).ifPresent(segments::add);
        }
        return new Segmentation(segments, ranges.createWarnings());
    }

    /** Returns the peak heap use, including the clips' features. */
    public static long estimateBytes(Model model, Map<String, Clip> clips, int threadCount) {
        double windowSeconds =
                ContinuousRecognizer.countLookaheadSteps(model, /* isLive= */ false) * model.selectStepSeconds();
        return InferenceMemory.estimateWindowedBytes(model, clips, windowSeconds, WindowScorer.BATCH_SIZE, threadCount)
                + clips.size() * InstantEncoder.MAX_BYTES;
    }

    /** Checks evenly spaced windows. */
    private static RangeMonitor checkRanges(Model model, Recording recording, double durationSeconds) {
        RangeMonitor monitor = new RangeMonitor(model, /* priorWindowCount= */ 0);
        double windowSeconds = ContinuousRecognizer.RANGE_CHECK_STEPS * model.selectStepSeconds();
        int windowCount = Math.clamp(Math.round(durationSeconds / windowSeconds), 1, RangeMonitor.MAX_WINDOW_COUNT);
        for (int window = 0; window < windowCount; window++) {
            double startSeconds = window * durationSeconds / windowCount;
            monitor.addWindow(recording.sliceClips(startSeconds, startSeconds + windowSeconds));
        }
        return monitor;
    }
}
