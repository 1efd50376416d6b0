package dev.polyview.engine.validation;

import dev.polyview.engine.recognition.Segment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The true and the predicted segments of one test recording, each in time order. Times are seconds since the first
 * frame of any view.
 *
 * @param seconds the recording's duration
 * @param frameAccuracy null if the labelled spans are too short to contain a sample
 * @param warnings those of the recording's timeline
 */
public record RecordingTimeline(
        String actor,
        double seconds,
        @Nullable Double frameAccuracy,
        List<TrueSegment> trueSegments,
        List<Segment> predictedSegments,
        List<String> warnings) {

    /** The span of one test sequence. */
    public record TrueSegment(String sequence, String label, double startSeconds, double endSeconds) {
        SampleSet.Range toSampleRange() {
            return SampleSet.Range.ofSpan(startSeconds, endSeconds);
        }
    }
}
