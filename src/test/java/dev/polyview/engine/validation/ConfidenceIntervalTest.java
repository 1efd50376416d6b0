package dev.polyview.engine.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfidenceIntervalTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {4, 10})
    void empiricalCoverageIsCloseTo95Percent(int actorCount) {
        long coveringCount = IntStream.range(0, 400)
                .mapToObj(_ -> ConfidenceInterval.ofProportion(IntStream.range(0, actorCount)
                        .mapToObj(_ -> sampleScores(random.nextDouble(0.6, 1)))
                        .toList()))
                .filter(interval -> interval.low() <= 0.8 && 0.8 <= interval.high())
                .count();

        assertThat(coveringCount / 400.0).isBetween(0.92, 0.995);
    }

    @Test
    void perfectAccuracyGivesWilsonLowerBound() {
        ConfidenceInterval interval = ConfidenceInterval.ofProportion(List.of(sampleScores(1), sampleScores(1)));

        // The Wilson lower bound for n successes in n trials is n / (n + z^2).
        assertThat(interval.low()).isCloseTo(60 / (60 + 1.96 * 1.96), within(1e-4));
        assertThat(interval.high()).isCloseTo(1, within(1e-9));
    }

    @Test
    void returnsNullForSingleActor() {
        assertThat(ConfidenceInterval.ofProportion(List.of(sampleScores(0.8)))).isNull();
    }

    private double[] sampleScores(double accuracy) {
        return random.doubles(30).map(draw -> draw < accuracy ? 1 : 0).toArray();
    }
}
