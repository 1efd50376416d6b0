package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.EnsembleFixtures.SETTINGS;
import static dev.polyview.engine.ensemble.EnsembleFixtures.createSingleView;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnsemblePredictionTest {
    /** The held-out sequences predicted as label 0 are all correct, and half of those predicted as label 1 are wrong. */
    private final ScoreCalibration calibration = new ScoreCalibration(
            List.of(
                    createSingleView(1, 0),
                    createSingleView(0.9, 0.1),
                    createSingleView(0.4, 0.6),
                    createSingleView(0.4, 0.6)),
            List.of(0, 0, 1, 0),
            2,
            SETTINGS);

    @ParameterizedTest
    @CsvSource({"0.8, 0.2, 1, 0, 0.05", "0.8, 0.2, 4, 0, 0.0125", "0.45, 0.55, 1, 0, 0.05", "0.45, 0.55, 1, 2, 1.05"})
    void matchesTheDocumentedFormula(
            double firstScore, double secondScore, int modelViewCount, double errorRateScale, double hcrfWeight) {
        EnsemblePrediction prediction = new EnsemblePrediction(
                Map.of(0, 1.0),
                createSingleView(firstScore, secondScore),
                calibration,
                modelViewCount,
                EnsembleFixtures.withSetting("errorRateScale", errorRateScale));

        double logitDifference =
                calibration.inverseTemperature * (firstScore - secondScore) + hcrfWeight * Math.log(0.301 / 0.701);
        double novelOdds = 0.02 * 0.2 * Math.pow(prediction.computeFamiliarity(), -0.8);
        double expected = (1 / (1 + Math.exp(-logitDifference)) + novelOdds / 2) / (1 + novelOdds);

        assertThat(prediction.combineProbabilities(new double[] {0.3, 0.7}, 0.05))
                .containsExactly(new double[] {expected, 1 - expected}, within(1e-9));
    }
}
