package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.EnsembleFixtures.combine;
import static dev.polyview.engine.ensemble.EnsembleFixtures.createScores;
import static dev.polyview.engine.ensemble.EnsembleFixtures.weigh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class WeightedViewsTest {
    @Test
    void weightsAgreeingViewsByTheirHeldOutMargins() {
        WeightedViews result = weigh(createScores(0, 0.6, 1, 0.9, 0.1), createScores(3, 0.2, 1, 0.5, 0.1));

        assertThat(result.weights.get(0)).isCloseTo(0.75, within(1e-12));
        assertThat(result.weights.get(3)).isCloseTo(0.25, within(1e-12));
        assertThat(combine(result).scores()).containsExactly(new double[] {0.8, 0.1}, within(1e-12));
    }

    @Test
    void excludesViewWithLowInlierScore() {
        WeightedViews result = weigh(createScores(0, 0.5, 1, 1, 0), createScores(1, 0.5, 0.09, 1, 0));

        assertThat(result.weights).containsExactly(entry(0, 1.0), entry(1, 0.0));
        assertThat(result.inlierViews).hasSize(1);
    }

    @Test
    void keepsTheOnlyViewEvenIfItIsAnOutlier() {
        assertThat(weigh(createScores(2, 0.5, 1e-6, 1, 0)).weights).containsExactly(entry(2, 1.0));
    }

    @Test
    void excludesViewThatContradictsTheMajorityButCountsItForNovelty() {
        WeightedViews result =
                weigh(createScores(0, 0.5, 1, 1, 0), createScores(1, 0.5, 1, 1, 0), createScores(2, 0.5, 1, 0, 1));

        assertThat(result.weights).containsExactly(entry(0, 0.5), entry(1, 0.5), entry(2, 0.0));
        assertThat(combine(result).scores()).containsExactly(new double[] {1, 0}, within(1e-12));
        assertThat(combine(result).inlierWeightedScores())
                .containsExactly(new double[] {2.0 / 3, 1.0 / 3}, within(1e-12));
    }

    @Test
    void excludesNeitherOfTwoContradictingViews() {
        assertThat(weigh(createScores(0, 0.5, 1, 1, 0), createScores(1, 0.5, 1, 0, 1)).weights)
                .containsExactly(entry(0, 0.5), entry(1, 0.5));
    }
}
