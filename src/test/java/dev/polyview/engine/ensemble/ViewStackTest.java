package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.EnsembleFixtures.createScores;
import static dev.polyview.engine.ensemble.EnsembleFixtures.weigh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** View 0 shows label 0 exactly, and view 1 shows label 1. Each one's score of the other label is noise. */
class ViewStackTest {
    private final Random random = new Random(1);
    private final List<Integer> labels =
            IntStream.range(0, 400).mapToObj(i -> i % 2).toList();
    private final List<ViewStack.Input> heldOut = labels.stream()
            .map(label -> createInput(
                    new double[] {1 - label, random.nextDouble()}, new double[] {random.nextDouble(), label}))
            .toList();
    private final ViewStack.Input query = createInput(new double[] {1, 0.8}, new double[] {0.4, 0});

    @Test
    void eachLabelUsesTheViewThatShowsIt() {
        assertThat(fitStack(EnsembleFixtures.SETTINGS).combine(query).scores())
                .containsExactly(new double[] {1, 0}, within(0.02));
    }

    @Test
    void scaleOfZeroKeepsTheMarginWeights() {
        assertThat(fitStack(EnsembleFixtures.withSetting("stackingScale", 0))
                        .combine(query)
                        .scores())
                .containsExactly(new double[] {0.7, 0.4}, within(1e-9));
    }

    @Test
    void jointTermHasNoWeightIfAViewIsExcluded() {
        WeightedViews agreeing =
                weigh(createScores(0, 0.5, 1, 1, 0), createScores(1, 0.5, 1, 1, 0), createScores(2, 0.5, 1, 1, 0));
        WeightedViews contradicted =
                weigh(createScores(0, 0.5, 1, 1, 0), createScores(1, 0.5, 1, 1, 0), createScores(2, 0.5, 1, 0, 1));
        ViewStack stack =
                new ViewStack(getClassifiers(agreeing), true, List.of(), List.of(), EnsembleFixtures.SETTINGS);
        double[] jointScores = {0, 1};

        assertThat(stack.combine(new ViewStack.Input(agreeing, jointScores)).scores())
                .containsExactly(new double[] {0.8, 0.2}, within(1e-9));
        assertThat(stack.combine(new ViewStack.Input(contradicted, jointScores)).scores())
                .containsExactly(new double[] {1, 0}, within(1e-9));
    }

    private ViewStack fitStack(EnsembleSettings settings) {
        return new ViewStack(getClassifiers(query.views()), false, heldOut, labels, settings);
    }

    private static List<ViewClassifier> getClassifiers(WeightedViews views) {
        return views.inlierViews.stream()
                .map(ViewClassifier.ViewScores::classifier)
                .toList();
    }

    private static ViewStack.Input createInput(double[] firstScores, double[] secondScores) {
        return new ViewStack.Input(
                weigh(createScores(0, 0.5, 1, firstScores), createScores(1, 0.5, 1, secondScores)), new double[0]);
    }
}
