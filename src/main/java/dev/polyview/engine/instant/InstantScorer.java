package dev.polyview.engine.instant;

import dev.polyview.engine.descriptor.InputSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies an {@link InstantModel} to one recording, step by step. */
public final class InstantScorer {
    private record ViewScorer(String name, InstantClassifier classifier, InstantEncoder encoder) {}

    private final List<ViewScorer> views = new ArrayList<>();

    /** {@code personViews} are absent from the instants in which they show nobody. */
    public InstantScorer(
            InstantModel model, InputSchema schema, List<String> personViews, Map<String, FrameCursor> cursorsByView) {
        StepGrid grid = new StepGrid(model.stepSeconds());
        for (InstantClassifier classifier : model.classifiers()) {
            InputSchema.View view = schema.views().get(classifier.viewIndex());
            FrameCursor cursor = cursorsByView.get(view.name());
            if (cursor != null) {
                views.add(new ViewScorer(
                        view.name(),
                        classifier,
                        new InstantEncoder(view, grid, classifier.units(), personViews.contains(view.name()), cursor)));
            }
        }
    }

    public void readStep() {
        views.forEach(view -> view.encoder.encodeStep());
    }

    /**
     * Returns the weighted mean of the scores of those {@code includedViews} that are present in the instant, or null if
     * none is. The instant must be one of the last {@link InstantEncoder#LOOKAHEAD_STEPS}.
     *
     * @param isLive whether only {@link InstantEncoder#LIVE_LOOKAHEAD_STEPS} have been read since the instant's start
     */
    public @Nullable InstantScores score(long instant, Set<String> includedViews, boolean isLive) {
        return views.stream()
                .filter(view -> includedViews.contains(view.name))
                .flatMap(view -> Stream.ofNullable(view.classifier.score(view.encoder, instant, isLive)))
                .reduce(InstantScores::merge)
                .orElse(null);
    }
}
