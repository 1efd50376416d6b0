package dev.polyview.engine.validation;

import dev.polyview.engine.recognition.Segment;
import dev.polyview.engine.validation.RecordingTimeline.TrueSegment;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The counts that timeline metrics are computed from, summed over recordings. Each metric is null without a labelled
 * sample.
 *
 * @param matchCount the true positive segments
 * @param errorCount the false positive and false negative segments
 */
public record TimelineScore(SortedMap<String, SampleCounts> countsByLabel, int matchCount, int errorCount) {
    record SampleCounts(long correctCount, long totalCount) {
        SampleCounts add(SampleCounts other) {
            return new SampleCounts(correctCount + other.correctCount, totalCount + other.totalCount);
        }

        double computeRecall() {
            return (double) correctCount / totalCount;
        }
    }

    static TimelineScore of(List<RecordingTimeline> recordings) {
        return recordings.stream()
                .map(recording -> ofRecording(recording.trueSegments(), recording.predictedSegments()))
                .reduce(new TimelineScore(new TreeMap<>(), 0, 0), TimelineScore::add);
    }

    static TimelineScore ofRecording(List<TrueSegment> spans, List<Segment> predictedSegments) {
        SegmentMatcher matcher = new SegmentMatcher(spans, predictedSegments);
        SortedMap<String, SampleCounts> countsByLabel = new TreeMap<>();
        for (TrueSegment span : spans) {
            long sampleCount = span.toSampleRange().size();
            if (sampleCount > 0) {
                countsByLabel.merge(
                        span.label(),
                        new SampleCounts(matcher.countCorrectSamples(span), sampleCount),
                        SampleCounts::add);
            }
        }
        SegmentMatcher.Counts counts = matcher.countMatches();
        return new TimelineScore(countsByLabel, counts.matchCount(), counts.errorCount());
    }

    TimelineScore add(TimelineScore other) {
        SortedMap<String, SampleCounts> sums = new TreeMap<>(countsByLabel);
        other.countsByLabel.forEach((label, counts) -> sums.merge(label, counts, SampleCounts::add));
        return new TimelineScore(sums, matchCount + other.matchCount, errorCount + other.errorCount);
    }

    /** Returns the fraction of labelled samples that lie in a predicted segment with their label. */
    public @Nullable Double computeFrameAccuracy() {
        return countsByLabel.values().stream()
                .reduce(SampleCounts::add)
                .map(SampleCounts::computeRecall)
                .orElse(null);
    }

    /** Returns the frame accuracy on the samples of {@code label}. */
    @Nullable
    Double computeRecall(String label) {
        SampleCounts counts = countsByLabel.get(label);
        return counts == null ? null : counts.computeRecall();
    }

    /** Returns the unweighted mean of the labels' recalls. */
    public @Nullable Double computeMeanRecall() {
        return countsByLabel.isEmpty()
                ? null
                : countsByLabel.values().stream()
                                .mapToDouble(SampleCounts::computeRecall)
                                .sum()
                        / countsByLabel.size();
    }

    /** Returns the F1 score of the {@link SegmentMatcher}'s matches. */
    public @Nullable Double computeSegmentF1() {
        return countsByLabel.isEmpty() ? null : 2.0 * matchCount / (2 * matchCount + errorCount);
    }
}
