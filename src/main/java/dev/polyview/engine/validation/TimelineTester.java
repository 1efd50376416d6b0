package dev.polyview.engine.validation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.continuous.Segmentation;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.validation.RecordingTimeline.TrueSegment;
import java.util.List;
import java.util.Map;

/** Computes the timelines of the whole recordings that contain a fold's test sequences. */
public final class TimelineTester {
    /** Segments one recording. A caller can wrap the segmenter, for example to reserve its memory. */
    @FunctionalInterface
    public interface SegmentFinder {
        Segmentation findSegments(Recognizer recognizer, Map<String, Clip> clips, TaskContext context);
    }

    private final SegmentFinder segmentFinder;

    public TimelineTester(SegmentFinder segmentFinder) {
        this.segmentFinder = segmentFinder;
    }

    /** Each of {@code sequences} must have a clip, and only views of {@code model}. */
    List<RecordingTimeline> testModel(Model model, List<Sequence> sequences, TaskContext context) {
        Recognizer recognizer = new Recognizer(model);
        List<TestRecording> recordings =
                TestRecording.groupSequences(sequences, model.projection().schema());
        return context.map(
                recordings,
                recording -> testRecording(recognizer, recording, context.createSubtask(1.0 / recordings.size())));
    }

    private RecordingTimeline testRecording(Recognizer recognizer, TestRecording recording, TaskContext context) {
        List<TrueSegment> spans = recording.listSpans();
        try {
            Segmentation segmentation = segmentFinder.findSegments(recognizer, recording.clips(), context);
            return new RecordingTimeline(
                    recording.actor(),
                    recording.computeDurationSeconds(),
                    TimelineScore.ofRecording(spans, segmentation.segments()).computeFrameAccuracy(),
                    spans,
                    segmentation.segments(),
                    segmentation.warnings());
        } catch (BadInputException exception) {
            throw exception.withLocation(
                    "the recording of sequence '" + spans.getFirst().sequence() + "'");
        }
    }
}
