package dev.polyview.engine.validation;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.validation.RecordingTimeline.TrueSegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The whole files of which some test sequences are spans. Those have the same actor, files and alignment of views. */
final class TestRecording {
    /** Each view of a span may have been annotated separately, so alignments that differ by less are the same. */
    private static final double ALIGNMENT_TOLERANCE_SECONDS = 0.5;

    /** The sequences of one file share its {@link FrameFeatures} instance. */
    private record Key(String actor, Map<String, FrameFeatures> featuresByView) {}

    private final String actor;
    private final Map<String, Clip> clips = new HashMap<>();
    private final Map<String, Double> delaySecondsByView;
    private final double durationSeconds;
    private final List<TrueSegment> spans = new ArrayList<>();

    private TestRecording(Sequence sequence, InputSchema schema) {
        actor = sequence.actor();
        sequence.clips().forEach((view, clip) -> clips.put(view, clip.toWholeRecording()));
        SequenceResampler resampler = new SequenceResampler(schema, clips);
        durationSeconds = resampler.toInputSeconds(resampler.computeDurationSeconds());
        delaySecondsByView = computeDelays(schema, clips);
    }

    /** Groups {@code sequences}, each of which must have a clip, and only views of {@code schema}. */
    static List<TestRecording> groupSequences(List<Sequence> sequences, InputSchema schema) {
        Map<Key, List<TestRecording>> recordingsByKey = new LinkedHashMap<>();
        for (Sequence sequence : sequences) {
            Map<String, FrameFeatures> featuresByView = new HashMap<>();
            sequence.clips().forEach((view, clip) -> featuresByView.put(view, clip.features()));
            List<TestRecording> candidates =
                    recordingsByKey.computeIfAbsent(new Key(sequence.actor(), featuresByView), _ -> new ArrayList<>());
            try {
                TestRecording created = new TestRecording(sequence, schema);
                created.requireAlignmentOf(sequence, schema);
                TestRecording recording = candidates.stream()
                        .filter(created::hasSameAlignment)
                        .findFirst()
                        .orElse(created);
                if (recording.spans.isEmpty()) {
                    candidates.add(recording);
                }
                recording.spans.add(recording.locateSpan(sequence));
            } catch (BadInputException exception) {
                throw exception.withLocation("the recording of sequence '" + sequence.name() + "'");
            }
        }
        return recordingsByKey.values().stream().flatMap(List::stream).toList();
    }

    String actor() {
        return actor;
    }

    Map<String, Clip> clips() {
        return clips;
    }

    /** Returns the time until the end of the last frame or span. */
    double computeDurationSeconds() {
        return spans.stream().mapToDouble(TrueSegment::endSeconds).reduce(durationSeconds, Math::max);
    }

    /** Returns the spans in time order. */
    List<TrueSegment> listSpans() {
        return spans.stream()
                .sorted(Comparator.comparingDouble(TrueSegment::startSeconds))
                .toList();
    }

    private static Map<String, Double> computeDelays(InputSchema schema, Map<String, Clip> clips) {
        SequenceResampler resampler = new SequenceResampler(schema, clips);
        Map<String, Double> delays = new HashMap<>();
        clips.keySet()
                .forEach(view -> delays.put(
                        view,
                        resampler.toInputSeconds(
                                requireNonNull(resampler.computeTimeRange(view).start()))));
        return delays;
    }

    private double getDelaySeconds(String view) {
        return requireNonNull(delaySecondsByView.get(view));
    }

    private boolean hasSameAlignment(TestRecording other) {
        return clips.keySet().stream()
                .allMatch(view ->
                        Math.abs(getDelaySeconds(view) - other.getDelaySeconds(view)) <= ALIGNMENT_TOLERANCE_SECONDS);
    }

    /** Clips without a common clock are aligned by their first frames, which does not hold for their whole files. */
    private void requireAlignmentOf(Sequence sequence, InputSchema schema) {
        Map<String, Double> delaysInSequence = computeDelays(schema, sequence.clips());
        DoubleSummaryStatistics startTimes = sequence.clips().entrySet().stream()
                .mapToDouble(view -> getDelaySeconds(view.getKey())
                        + view.getValue().getStartInRecording()
                        - requireNonNull(delaysInSequence.get(view.getKey())))
                .summaryStatistics();
        boolean hasUntimedView = !sequence.clips().values().stream().allMatch(Clip::isTimed);
        if (startTimes.getMax() - startTimes.getMin() > ALIGNMENT_TOLERANCE_SECONDS
                || (hasUntimedView && !sequence.clips().values().stream().allMatch(Clip::isWholeRecording))) {
            throw new BadInputException(
                    "the views %s have no common clock, so their whole files cannot be aligned;"
                            + " give each view a start and, if it has no timestamps, a rate, or set testViews",
                    clips.keySet().stream().sorted().toList());
        }
    }

    /** A sequence lasts from the start of its first view to the end of its last. */
    private TrueSegment locateSpan(Sequence sequence) {
        DoubleSummaryStatistics times = new DoubleSummaryStatistics();
        sequence.clips().forEach((view, clip) -> {
            times.accept(getDelaySeconds(view) + clip.getRequestedStartInRecording());
            times.accept(clip.isTimed() ? getDelaySeconds(view) + clip.getRequestedEndInRecording() : durationSeconds);
        });
        return new TrueSegment(sequence.name(), sequence.label(), times.getMin(), times.getMax());
    }
}
