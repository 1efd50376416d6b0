package dev.polyview.engine.validation;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A set of the instants at which timelines are scored. Sample {@code i} is at {@code (i + 0.5) / 25} seconds. The set
 * is stored as disjoint ranges, so its size does not depend on the recording's duration.
 */
final class SampleSet {
    private static final double SAMPLES_PER_SECOND = 25;

    /** The sample indices from {@code from} (inclusive) to {@code to} (exclusive). */
    record Range(long from, long to) {
        /** Returns the samples of a labelled span, whose boundaries are rounded half to even. */
        static Range ofSpan(double startSeconds, double endSeconds) {
            return new Range((long) Math.rint(startSeconds * SAMPLES_PER_SECOND), (long)
                    Math.rint(endSeconds * SAMPLES_PER_SECOND));
        }

        /** Returns the samples from {@code startSeconds} (inclusive) to {@code endSeconds} (exclusive). */
        static Range ofSegment(double startSeconds, double endSeconds) {
            return new Range(findFirstSample(startSeconds), findFirstSample(endSeconds));
        }

        private static long findFirstSample(double minSeconds) {
            long index = (long) Math.floor(minSeconds * SAMPLES_PER_SECOND);
            return (index + 0.5) / SAMPLES_PER_SECOND < minSeconds ? index + 1 : index;
        }

        long size() {
            return to - from;
        }

        long countOverlap(Range other) {
            return Math.max(0, Math.min(to, other.to) - Math.max(from, other.from));
        }
    }

    private final NavigableMap<Long, Range> rangesByEnd = new TreeMap<>();

    /** Creates the union of {@code ranges}. */
    SampleSet(Stream<Range> ranges) {
        ranges.sorted(Comparator.comparingLong(Range::from)).forEachOrdered(range -> {
            Map.Entry<Long, Range> last = rangesByEnd.lastEntry();
            long from = last == null ? range.from : Math.max(range.from, last.getKey());
            if (from < range.to) {
                rangesByEnd.put(range.to, new Range(from, range.to));
            }
        });
    }

    long size() {
        return rangesByEnd.values().stream().mapToLong(Range::size).sum();
    }

    long countOverlap(Range other) {
        long sampleCount = 0;
        for (Range range : rangesByEnd.tailMap(other.from, false).values()) {
            if (range.from >= other.to) {
                break;
            }
            sampleCount += range.countOverlap(other);
        }
        return sampleCount;
    }
}
