package dev.polyview.engine.validation;

import dev.polyview.engine.recognition.Segment;
import dev.polyview.engine.validation.RecordingTimeline.TrueSegment;
import dev.polyview.engine.validation.SampleSet.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Matches the predicted segments of one recording one-to-one to its true segments, by intersection over union (IoU).
 * What happens in unlabelled time is unknown, so only labelled samples count.
 */
final class SegmentMatcher {
    private static final double MIN_IOU = 0.5;

    /** An unmatched prediction is a false positive only if more than this fraction of it is labelled. */
    private static final double MAX_IGNORED_LABELLED_FRACTION = 0.1;

    /** The true positives, and the sum of the false positives and the false negatives. */
    record Counts(int matchCount, int errorCount) {}

    private record PredictedRange(String label, Range range) {}

    private final List<TrueSegment> spans;
    private final SampleSet labelledSamples;
    private final NavigableMap<Long, PredictedRange> predictionsByEnd = new TreeMap<>();

    /** {@code spans} must be sorted by start, and {@code predictedSegments} must not overlap. */
    SegmentMatcher(List<TrueSegment> spans, List<Segment> predictedSegments) {
        this.spans = spans;
        labelledSamples = new SampleSet(spans.stream().map(TrueSegment::toSampleRange));
        for (Segment segment : predictedSegments) {
            Range range = Range.ofSegment(segment.startSeconds(), segment.endSeconds());
            if (range.size() > 0) {
                predictionsByEnd.put(range.to(), new PredictedRange(segment.label(), range));
            }
        }
    }

    /** Returns the number of the span's samples that are in a prediction with its label. */
    long countCorrectSamples(TrueSegment span) {
        Range range = span.toSampleRange();
        return findOverlapping(span.label(), range)
                .mapToLong(prediction -> prediction.range.countOverlap(range))
                .sum();
    }

    Counts countMatches() {
        List<List<TrueSegment>> groups = joinSpans();
        Set<PredictedRange> matched = new HashSet<>();
        groups.forEach(group -> findMatches(group)
                .filter(prediction -> !matched.contains(prediction))
                .findFirst()
                .ifPresent(matched::add));
        int falsePositiveCount = (int) predictionsByEnd.values().stream()
                .filter(prediction -> !matched.contains(prediction)
                        && labelledSamples.countOverlap(prediction.range)
                                > MAX_IGNORED_LABELLED_FRACTION * prediction.range.size())
                .count();
        return new Counts(matched.size(), groups.size() - matched.size() + falsePositiveCount);
    }

    /** Consecutive spans may be one action or several, so they form one true segment if one prediction covers them. */
    private List<List<TrueSegment>> joinSpans() {
        List<List<TrueSegment>> groups = new ArrayList<>();
        Optional<PredictedRange> previousCover = Optional.empty();
        for (TrueSegment span : spans) {
            Range range = span.toSampleRange();
            if (range.size() > 0) {
                Optional<PredictedRange> cover = findOverlapping(span.label(), range)
                        .filter(prediction -> 2 * prediction.range.countOverlap(range) > range.size())
                        .findFirst();
                if (cover.isEmpty() || !cover.equals(previousCover)) {
                    groups.add(new ArrayList<>());
                }
                groups.getLast().add(span);
                previousCover = cover;
            }
        }
        return groups;
    }

    private Stream<PredictedRange> findMatches(List<TrueSegment> group) {
        SampleSet trueSamples = new SampleSet(group.stream().map(TrueSegment::toSampleRange));
        // Any match of joined spans is the prediction that covers them, so it overlaps the first.
        return findOverlapping(group.getFirst().label(), group.getFirst().toSampleRange())
                .filter(prediction -> {
                    long intersection = trueSamples.countOverlap(prediction.range);
                    long union = trueSamples.size() + labelledSamples.countOverlap(prediction.range) - intersection;
                    return intersection >= MIN_IOU * union;
                });
    }

    private Stream<PredictedRange> findOverlapping(String label, Range range) {
        return predictionsByEnd.tailMap(range.from(), false).values().stream()
                .takeWhile(prediction -> prediction.range.from() < range.to())
                .filter(prediction -> prediction.label.equals(label));
    }
}
