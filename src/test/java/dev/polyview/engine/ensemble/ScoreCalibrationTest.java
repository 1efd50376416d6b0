package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScoreCalibrationTest {
    @Test
    void recoversTheInverseTemperatureOfTheLabelDistribution() {
        Random random = new Random(1);
        List<double[]> scores = IntStream.range(0, 5000)
                .mapToObj(_ -> new double[] {0, random.nextDouble(-0.5, 0.5)})
                .toList();
        List<Integer> labels = scores.stream()
                .map(sequenceScores -> random.nextDouble() < 1 / (1 + Math.exp(-8 * sequenceScores[1])) ? 1 : 0)
                .toList();

        assertThat(ScoreCalibration.fitInverseTemperature(scores, labels, EnsembleSettings.DEFAULT))
                .isCloseTo(8, within(0.5));
    }

    @Test
    void probabilityStaysBelowOneWithoutHeldOutErrors() {
        double[] scores = {1, 0};

        double inverseTemperature = ScoreCalibration.fitInverseTemperature(
                Collections.nCopies(8, scores), Collections.nCopies(8, 0), EnsembleSettings.DEFAULT);

        assertThat(ScoreCalibration.applySoftmax(scores, inverseTemperature)[0]).isCloseTo(0.95, within(1e-6));
    }
}
