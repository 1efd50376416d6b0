package dev.polyview.engine.continuous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LabelDecoderTest {
    private static final int STATE_COUNT = 3;
    private static final double[] ENTRY_COSTS = {0.3, 1.1, 0.6};

    @Test
    void bestPathHasTheMaximumGainOfAllPaths() {
        Random random = new Random(1);
        for (int trial = 0; trial < 100; trial++) {
            double[][] gains = generateGains(1 + random.nextInt(7), random);
            LabelDecoder decoder = new LabelDecoder(ENTRY_COSTS);
            Arrays.stream(gains).forEach(instant -> decoder.addInstant(instant, instant, ENTRY_COSTS));

            double maxGain = IntStream.range(0, Math.powExact(STATE_COUNT, gains.length))
                    .mapToObj(code -> IntStream.range(0, gains.length)
                            .map(instant -> code / Math.powExact(STATE_COUNT, instant) % STATE_COUNT)
                            .toArray())
                    .mapToDouble(states -> computeGain(states, gains))
                    .max()
                    .orElseThrow();
            assertThat(computeGain(toStates(decoder.getBestPath()), gains)).isCloseTo(maxGain, within(1e-9));
            for (LabelDecoder.Interval interval : decoder.getBestPath()) {
                double mean = IntStream.range((int) interval.start(), (int) interval.end())
                        .mapToDouble(instant -> gains[instant][interval.state()])
                        .average()
                        .orElseThrow();
                assertThat(interval.probability()).isCloseTo(mean, within(1e-9));
            }
        }
    }

    @Test
    void committingWithoutALagLimitGivesTheSamePath() {
        double[][] gains = generateGains(500, new Random(2));
        LabelDecoder decoder = new LabelDecoder(ENTRY_COSTS);
        Arrays.stream(gains).forEach(instant -> decoder.addInstant(instant, instant, ENTRY_COSTS));

        assertThat(decodeOnline(gains, gains.length)).isEqualTo(decoder.getBestPath());
    }

    @Test
    void fixedLagGivesAContiguousPath() {
        List<LabelDecoder.Interval> path = decodeOnline(generateGains(500, new Random(3)), 1);

        assertThat(toStates(path)).hasSize(500);
        for (int i = 1; i < path.size(); i++) {
            assertThat(path.get(i).start()).isEqualTo(path.get(i - 1).end());
            assertThat(path.get(i).state()).isNotEqualTo(path.get(i - 1).state());
        }
    }

    private static List<LabelDecoder.Interval> decodeOnline(double[][] gains, int maxLag) {
        LabelDecoder decoder = new LabelDecoder(ENTRY_COSTS);
        List<LabelDecoder.Interval> path = new ArrayList<>();
        for (double[] instant : gains) {
            decoder.addInstant(instant, instant, ENTRY_COSTS);
            path.addAll(decoder.commit(maxLag));
            assertThat(decoder.getBestPath()).hasSizeLessThanOrEqualTo(Math.min(maxLag + 1, 20));
        }
        path.addAll(decoder.getBestPath());
        return path;
    }

    private static double[][] generateGains(int instantCount, Random random) {
        return Stream.generate(() -> random.doubles(STATE_COUNT, -1, 1).toArray())
                .limit(instantCount)
                .toArray(double[][]::new);
    }

    private static int[] toStates(List<LabelDecoder.Interval> path) {
        return path.stream()
                .flatMapToInt(interval -> IntStream.generate(interval::state).limit(interval.end() - interval.start()))
                .toArray();
    }

    private static double computeGain(int[] states, double[][] gains) {
        return IntStream.range(0, states.length)
                .mapToDouble(
                        i -> gains[i][states[i]] - (i > 0 && states[i] == states[i - 1] ? 0 : ENTRY_COSTS[states[i]]))
                .sum();
    }
}
