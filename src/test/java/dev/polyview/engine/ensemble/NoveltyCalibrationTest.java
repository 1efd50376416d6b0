package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.EnsembleFixtures.SETTINGS;
import static dev.polyview.engine.ensemble.EnsembleFixtures.createSingleView;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NoveltyCalibrationTest {
    private final Random random = new Random(1);
    private final ScoreCalibration calibration = new ScoreCalibration(
            Stream.generate(this::sampleKnownAction).limit(2000).toList(), Collections.nCopies(2000, 0), 2, SETTINGS);

    @Test
    void familiarityOfKnownActionsIsUniform() {
        double[] familiarities = Stream.generate(this::sampleKnownAction)
                .limit(2000)
                .mapToDouble(calibration::computeFamiliarity)
                .sorted()
                .toArray();

        for (double quantile : List.of(0.1, 0.5, 0.9)) {
            assertThat(familiarities[(int) (quantile * familiarities.length)]).isCloseTo(quantile, within(0.04));
        }
    }

    @Test
    void flagsKnownActionsAtTheFalseAlarmRate() {
        assertThat(Stream.generate(this::sampleKnownAction)
                                .limit(5000)
                                .filter(calibration::isNovel)
                                .count()
                        / 5000.0)
                .isCloseTo(0.03, within(0.012));
    }

    @Test
    void flagsScoresFarFromEveryLabelWithTheMinimumFamiliarity() {
        EnsembleScores novel = createSingleView(-0.5, -0.6);

        assertThat(calibration.isNovel(novel)).isTrue();
        assertThat(calibration.computeFamiliarity(novel)).isEqualTo(1.0 / 2001);
    }

    @Test
    void acceptsSmallResidualEvenIfAllHeldOutResidualsAreSmaller() {
        ScoreCalibration exact = new ScoreCalibration(
                Collections.nCopies(100, createSingleView(1, 0)), Collections.nCopies(100, 0), 2, SETTINGS);

        assertThat(exact.isNovel(createSingleView(0.8, 0.1))).isFalse();
    }

    @Test
    void labelWithVariedResidualsToleratesLargerOnes() {
        List<EnsembleScores> heldOut = IntStream.range(0, 2000)
                .mapToObj(i -> i % 2 == 0
                        ? createSingleView(random.nextDouble(0.65, 0.75), 0)
                        : createSingleView(0, random.nextDouble(0.4, 1)))
                .toList();
        ScoreCalibration twoLabels = new ScoreCalibration(
                heldOut, IntStream.range(0, 2000).mapToObj(i -> i % 2).toList(), 2, SETTINGS);

        assertThat(twoLabels.isNovel(createSingleView(0.5, 0))).isTrue();
        assertThat(twoLabels.isNovel(createSingleView(0, 0.5))).isFalse();
    }

    private EnsembleScores sampleKnownAction() {
        return createSingleView(random.nextDouble(0.2, 1), random.nextDouble(-0.1, 0.1));
    }
}
