package dev.polyview.engine.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class CalibrationMetricsTest {
    @Test
    void matchesWorkedExample() {
        CalibrationMetrics metrics = CalibrationMetrics.of(List.of(
                createResult(0.9, true), createResult(0.9, true), createResult(0.9, false), createResult(0.3, true)));

        assertThat(metrics.calibrationError()).isCloseTo((2.7 - 2 + 0.7) / 4, within(1e-12));
        assertThat(metrics.unknownFraction()).isEqualTo(0.25);
        assertThat(metrics.knownAccuracy()).isEqualTo(2.0 / 3);
        assertThat(metrics.coverage())
                .startsWith(new CalibrationMetrics.Coverage(1, 0.3, 0.75))
                .contains(new CalibrationMetrics.Coverage(0.7, 0.9, 2.0 / 3));
    }

    private static SequenceResult createResult(double probability, boolean correct) {
        return new SequenceResult(
                "sequence", "actor", 0, "push", correct ? "push" : "swipe", probability, 0, probability < 0.5, null);
    }
}
