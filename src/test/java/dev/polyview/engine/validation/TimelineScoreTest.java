package dev.polyview.engine.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.recognition.Segment;
import dev.polyview.engine.validation.RecordingTimeline.TrueSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimelineScoreTest {
    /** Each character is one second: a label, or a dot for none. A comma separates two segments that touch. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        identical                                  | aaaabbbb     | aaaabbbb     | 1     | 1     | 1
        no prediction                              | aaaabbbb     | ........     | 0     | 0     | 0
        recall weights the labels equally          | aaaaaabb     | aaaaaaaa     | 0.75  | 0.5   | 0.667
        intersection over union of 0.5             | aaaa         | aa..         | 0.5   | 0.5   | 1
        intersection over union below 0.5          | aaaaa        | aa...        | 0.4   | 0.4   | 0
        only one fragment matches                  | aaaa         | aa,aa        | 1     | 1     | 0.667
        prediction in unlabelled time              | aa....       | aa.bbb       | 1     | 1     | 1
        prediction with a tenth in labelled time   | aaa......... | aabbbbbbbbbb | 0.667 | 0.667 | 1
        prediction with more in labelled time      | aaa........  | aabbbbbbbbb  | 0.667 | 0.667 | 0.667
        unlabelled time is not in the union        | ....a....    | aaaaaaaaa    | 1     | 1     | 1
        touching spans, covered                    | aa,aa,aa     | aaaaaa       | 1     | 1     | 1
        touching spans, separated                  | aa,aa,aa     | aa,aa,aa     | 1     | 1     | 1
        spans with gaps, covered                   | aa.aa.aa     | aaaaaaaa     | 1     | 1     | 1
        spans with gaps, separated                 | aa.aa.aa     | aa.aa.aa     | 1     | 1     | 1
        spans with gaps, partly separated          | aa.aa.aa     | aaaaa.aa     | 1     | 1     | 1
        spans with gaps, one missed                | aa.aa.aa     | aaaaa...     | 0.667 | 0.667 | 0.667
        spans around another label are not joined  | aabaa        | aaaaa        | 0.8   | 0.5   | 0
        """)
    void scoresKnownCases(
            String description, String truth, String prediction, double accuracy, double recall, double f1) {
        TimelineScore score = score(parseSpans(truth), parseSpans(prediction));

        assertThat(score.computeFrameAccuracy()).as(description).isCloseTo(accuracy, within(1e-3));
        assertThat(score.computeMeanRecall()).isCloseTo(recall, within(1e-3));
        assertThat(score.computeSegmentF1()).isCloseTo(f1, within(1e-3));
    }

    @Test
    void spanWithoutSampleHasNoMetrics() {
        TimelineScore score = score(List.of(new TrueSegment("", "a", 0.001, 0.002)), parseSpans("a"));

        assertThat(Arrays.asList(score.computeFrameAccuracy(), score.computeMeanRecall(), score.computeSegmentF1()))
                .containsOnlyNulls();
    }

    @Test
    void equalsBruteForceOnRandomRecordings() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            BruteForceScore expected = new BruteForceScore();
            TimelineScore actual = TimelineScore.of(List.of());
            for (int recordingIndex = 0; recordingIndex < 2; recordingIndex++) {
                List<TrueSegment> spans = generateSpans(random, 60);
                List<TrueSegment> predictions = generateSpans(random, 30 + random.nextInt(150));
                expected.addRecording(spans, predictions);
                actual = actual.add(score(spans, predictions));
            }

            assertThat(actual.computeFrameAccuracy())
                    .isCloseTo(
                            computeMean(expected.hitsByLabel.values().stream()
                                    .flatMap(List::stream)
                                    .toList()),
                            within(1e-12));
            assertThat(actual.computeMeanRecall())
                    .isCloseTo(
                            computeMean(expected.hitsByLabel.values().stream()
                                    .map(TimelineScoreTest::computeMean)
                                    .toList()),
                            within(1e-12));
            assertThat(actual.computeSegmentF1())
                    .isCloseTo(2.0 * expected.matchCount / expected.segmentCount, within(1e-12));
        }
    }

    /** Enumerates the samples of every segment, and tries every one-to-one matching. */
    private static final class BruteForceScore {
        private record LabelledSamples(String label, Set<Integer> samples) {}

        final Map<String, List<Double>> hitsByLabel = new TreeMap<>();
        int matchCount;
        int segmentCount;

        void addRecording(List<TrueSegment> spans, List<TrueSegment> predictedSpans) {
            List<LabelledSamples> predictions = predictedSpans.stream()
                    .map(span -> new LabelledSamples(
                            span.label(),
                            IntStream.range(0, 400)
                                    .filter(index -> span.startSeconds() <= (index + 0.5) / 25
                                            && (index + 0.5) / 25 < span.endSeconds())
                                    .boxed()
                                    .collect(Collectors.toSet())))
                    .toList();
            List<LabelledSamples> truths = new ArrayList<>();
            Set<Integer> labelled = new HashSet<>();
            Set<Integer> previousSamples = Set.of();
            for (TrueSegment span : spans) {
                Set<Integer> samples = IntStream.range(
                                (int) Math.rint(25 * span.startSeconds()), (int) Math.rint(25 * span.endSeconds()))
                        .boxed()
                        .collect(Collectors.toSet());
                List<Set<Integer>> candidates = predictions.stream()
                        .filter(prediction -> prediction.label.equals(span.label()))
                        .map(LabelledSamples::samples)
                        .toList();
                samples.forEach(sample -> hitsByLabel
                        .computeIfAbsent(span.label(), _ -> new ArrayList<>())
                        .add(candidates.stream().anyMatch(candidate -> candidate.contains(sample)) ? 1.0 : 0.0));
                List<Set<Integer>> pair = List.of(previousSamples, samples);
                boolean isPairCovered = candidates.stream()
                        .anyMatch(candidate ->
                                pair.stream().allMatch(part -> countCommon(part, candidate) > part.size() / 2.0));
                if (!isPairCovered || !truths.getLast().label.equals(span.label())) {
                    truths.add(new LabelledSamples(span.label(), new HashSet<>()));
                }
                truths.getLast().samples.addAll(samples);
                labelled.addAll(samples);
                previousSamples = samples;
            }
            List<LabelledSamples> matched = findLargestMatching(truths, predictions, labelled);
            matchCount += matched.size();
            segmentCount += truths.size()
                    + (int) predictions.stream()
                            .filter(prediction -> matched.contains(prediction)
                                    || 10 * countCommon(prediction.samples, labelled) > prediction.samples.size())
                            .count();
        }

        private static List<LabelledSamples> findLargestMatching(
                List<LabelledSamples> truths, List<LabelledSamples> predictions, Set<Integer> labelled) {
            if (truths.isEmpty()) {
                return new ArrayList<>();
            }
            LabelledSamples truth = truths.getFirst();
            List<LabelledSamples> otherTruths = truths.subList(1, truths.size());
            List<LabelledSamples> largest = findLargestMatching(otherTruths, predictions, labelled);
            for (LabelledSamples prediction : predictions) {
                Set<Integer> union = new HashSet<>(truth.samples);
                union.addAll(prediction.samples);
                if (prediction.label.equals(truth.label)
                        && 2 * countCommon(truth.samples, prediction.samples) >= countCommon(union, labelled)) {
                    List<LabelledSamples> otherPredictions = new ArrayList<>(predictions);
                    otherPredictions.remove(prediction);
                    List<LabelledSamples> matching = findLargestMatching(otherTruths, otherPredictions, labelled);
                    matching.add(prediction);
                    largest = matching.size() > largest.size() ? matching : largest;
                }
            }
            return largest;
        }

        private static long countCommon(Set<Integer> first, Set<Integer> second) {
            return first.stream().filter(second::contains).count();
        }
    }

    /** Boundaries are multiples of 0.02 s, so that half of them are exactly at a sample. */
    private static List<TrueSegment> generateSpans(Random random, int maxStepCount) {
        List<TrueSegment> spans = new ArrayList<>();
        for (int start = random.nextInt(20); start < 300; ) {
            int end = start + 4 + random.nextInt(maxStepCount);
            spans.add(new TrueSegment("", random.nextInt(3) == 0 ? "b" : "a", start / 50.0, end / 50.0));
            start = end + (random.nextBoolean() ? 0 : random.nextInt(50));
        }
        return spans;
    }

    private static List<TrueSegment> parseSpans(String text) {
        List<TrueSegment> spans = new ArrayList<>();
        int start = 0;
        for (String run : text.split(",|(?<=([^,]))(?!\\1|,|$)", -1)) {
            if (!run.startsWith(".")) {
                spans.add(new TrueSegment("", run.substring(0, 1), start, start + run.length()));
            }
            start += run.length();
        }
        return spans;
    }

    private static TimelineScore score(List<TrueSegment> spans, List<TrueSegment> predictions) {
        return TimelineScore.ofRecording(
                spans,
                predictions.stream()
                        .map(span -> new Segment(span.label(), span.startSeconds(), span.endSeconds(), 1, null, null))
                        .toList());
    }

    private static double computeMean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }
}
