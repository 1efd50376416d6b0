package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.ensemble.ViewClassifier.ViewScores;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies a {@link ViewEnsemble} to sequences with any subset of its views. For each subset, it fits the stack and the
 * calibration to the stored held-out scores, and caches them. It is thread-safe.
 */
public final class ViewEnsemblePredictor {
    private static final int MAX_CACHED_SUBSETS = 256;

    private record SubsetModel(ViewStack stack, ScoreCalibration calibration) {}

    private final ViewEnsemble ensemble;
    private final Cache<List<Integer>, SubsetModel> modelsByViews =
            Caffeine.newBuilder().maximumSize(MAX_CACHED_SUBSETS).build();

    public ViewEnsemblePredictor(ViewEnsemble ensemble) {
        this.ensemble = ensemble;
    }

    /** Returns a prediction for each sequence, or null if none of its views has a classifier. */
    public List<@Nullable EnsemblePrediction> predict(List<SequenceDescriptors> sequences, TaskContext context) {
        List<ViewClassifier> classifiers = ensemble.viewClassifiers();
        JointTerm jointTerm = ensemble.jointTerm();
        List<List<ViewScores>> scoresByClassifier = context.map(
                classifiers.size(),
                i -> classifiers
                        .get(i)
                        .scoreClips(
                                SequenceDescriptors.collectViews(
                                        sequences, classifiers.get(i).viewIndex()),
                                jointTerm == null
                                        ? null
                                        : jointTerm.weightsByClassifier().get(i),
                                ensemble.settings(),
                                context));
        int[] nextClipIndices = new int[classifiers.size()];
        List<@Nullable EnsemblePrediction> predictions = new ArrayList<>();
        for (SequenceDescriptors sequence : sequences) {
            List<ViewScores> viewScores = new ArrayList<>();
            for (int i = 0; i < nextClipIndices.length; i++) {
                if (sequence.descriptorsByView().containsKey(classifiers.get(i).viewIndex())) {
                    viewScores.add(scoresByClassifier.get(i).get(nextClipIndices[i]++));
                }
            }
            predictions.add(viewScores.isEmpty() ? null : predict(viewScores));
        }
        return predictions;
    }

    /** Returns the prediction for a calibration sequence from its held-out scores, with the calibration of all views. */
    Optional<EnsemblePrediction> predictHeldOut(int calibrationIndex) {
        List<ViewClassifier> classifiers = ensemble.viewClassifiers();
        return getHeldOutInput(classifiers, calibrationIndex).map(input -> createPrediction(input, classifiers));
    }

    private EnsemblePrediction predict(List<ViewScores> viewScores) {
        WeightedViews views = new WeightedViews(viewScores, ensemble.settings());
        double[] jointScores = new double
                [hasJointTerm(views.inlierViews.size()) ? viewScores.getFirst().scores().length : 0];
        Arrays.setAll(
                jointScores,
                label -> viewScores.stream()
                        .mapToDouble(view -> view.jointScores()[label])
                        .sum());
        return createPrediction(
                new ViewStack.Input(views, jointScores),
                views.inlierViews.stream().map(ViewScores::classifier).toList());
    }

    private EnsemblePrediction createPrediction(ViewStack.Input input, List<ViewClassifier> classifiers) {
        SubsetModel model = modelsByViews.get(
                classifiers.stream().map(ViewClassifier::viewIndex).toList(), _ -> fitSubset(classifiers));
        return new EnsemblePrediction(
                input.views().weights,
                model.stack.combine(input),
                model.calibration,
                ensemble.viewClassifiers().size(),
                ensemble.settings());
    }

    private SubsetModel fitSubset(List<ViewClassifier> classifiers) {
        List<ViewStack.Input> heldOut = new ArrayList<>();
        List<Integer> labels = new ArrayList<>();
        for (int index = 0; index < ensemble.calibrationLabels().size(); index++) {
            int label = ensemble.calibrationLabels().get(index);
            getHeldOutInput(classifiers, index).ifPresent(input -> {
                heldOut.add(input);
                labels.add(label);
            });
        }
        ViewStack stack =
                new ViewStack(classifiers, hasJointTerm(classifiers.size()), heldOut, labels, ensemble.settings());
        return new SubsetModel(
                stack,
                new ScoreCalibration(
                        heldOut.stream().map(stack::combine).toList(),
                        labels,
                        classifiers.getFirst().weights().numRows,
                        ensemble.settings()));
    }

    private Optional<ViewStack.Input> getHeldOutInput(List<ViewClassifier> classifiers, int calibrationIndex) {
        List<ViewScores> viewScores = classifiers.stream()
                .flatMap(classifier -> classifier.getHeldOutScores(calibrationIndex).stream())
                .toList();
        return viewScores.isEmpty()
                ? Optional.empty()
                : Optional.of(new ViewStack.Input(
                        new WeightedViews(viewScores, ensemble.settings()),
                        hasJointTerm(viewScores.size())
                                ? ViewClassifier.copyRow(
                                        requireNonNull(ensemble.jointTerm()).heldOutScores(), calibrationIndex)
                                : new double[0]));
    }

    /** The joint term requires all views. */
    private boolean hasJointTerm(int viewCount) {
        return ensemble.jointTerm() != null
                && viewCount == ensemble.viewClassifiers().size();
    }
}
