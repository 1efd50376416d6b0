package dev.polyview.engine.ensemble;

import java.util.List;
import org.ejml.data.FMatrixRMaj;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds view scores directly, without training. */
final class EnsembleFixtures {
    static final EnsembleSettings SETTINGS = EnsembleSettings.DEFAULT;
    static final double INVERSE_TEMPERATURE = 10;

    private EnsembleFixtures() {}

    static ViewClassifier.ViewScores createScores(int viewIndex, double margin, double inlierScore, double... scores) {
        ViewClassifier classifier = new ViewClassifier(
                viewIndex, null, null, new FMatrixRMaj(scores.length, 1), null, margin, INVERSE_TEMPERATURE, null);
        return new ViewClassifier.ViewScores(classifier, scores, new double[0], inlierScore);
    }

    static WeightedViews weigh(ViewClassifier.ViewScores... views) {
        return new WeightedViews(List.of(views), SETTINGS);
    }

    /** Combines the views with a stack that has no held-out scores, and therefore keeps its prior. */
    static EnsembleScores combine(WeightedViews views) {
        return new ViewStack(
                        views.inlierViews.stream()
                                .map(ViewClassifier.ViewScores::classifier)
                                .toList(),
                        false,
                        List.of(),
                        List.of(),
                        SETTINGS)
                .combine(new ViewStack.Input(views, new double[0]));
    }

    static EnsembleScores createSingleView(double... scores) {
        return new EnsembleScores(scores, scores);
    }

    static EnsembleSettings withSetting(String name, double value) {
        ObjectNode settings = JsonMapper.shared().valueToTree(SETTINGS);
        return JsonMapper.shared().treeToValue(settings.put(name, value), EnsembleSettings.class);
    }
}
