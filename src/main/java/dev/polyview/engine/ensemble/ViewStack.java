package dev.polyview.engine.ensemble;

import dev.polyview.engine.ensemble.ViewClassifier.ViewScores;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * Combines the scores of one subset of the views and of the joint term, with weights for each label. A label that one
 * sensor shows is thereby not disturbed by the others. The weights are a {@link StackedRegression} of the held-out
 * scores, whose prior is proportional to the views' margins.
 */
final class ViewStack {
    /** Keeps a label's score defined if all the views that it relies on are excluded. */
    private static final double MIN_GAIN = 1e-3;

    /** The scores of one sequence. {@code jointScores} is empty unless the joint term applies. */
    @SuppressWarnings("ArrayRecordComponent")
    record Input(WeightedViews views, double[] jointScores) {}

    private final List<Integer> viewIndices;
    private final double[] marginFractions;

    /** Indexed by label and view, with the joint term last. A view's weight is divided by its margin fraction. */
    private final double[][] gains;

    ViewStack(
            List<ViewClassifier> classifiers,
            boolean hasJointTerm,
            List<Input> heldOut,
            List<Integer> labels,
            EnsembleSettings settings) {
        int viewCount = classifiers.size();
        viewIndices = classifiers.stream().map(ViewClassifier::viewIndex).toList();
        double totalMargin =
                classifiers.stream().mapToDouble(ViewClassifier::heldOutMargin).sum();
        marginFractions = classifiers.stream()
                .mapToDouble(classifier -> classifier.heldOutMargin() / totalMargin)
                .toArray();
        double jointPrior = hasJointTerm ? settings.jointPriorWeight() : 0;
        double[] prior = IntStream.range(0, hasJointTerm ? viewCount + 1 : viewCount)
                .mapToDouble(term -> term == viewCount ? jointPrior : (1 - jointPrior) * marginFractions[term])
                .toArray();
        int[] completeRows = IntStream.range(0, heldOut.size())
                .filter(row -> heldOut.get(row).views.inlierViews.size() == viewCount)
                .toArray();
        gains = new double[classifiers.getFirst().weights().numRows][];
        List<Input> completeInputs =
                Arrays.stream(completeRows).mapToObj(heldOut::get).toList();
        int[] completeLabels = Arrays.stream(completeRows).map(labels::get).toArray();
        for (int label = 0; label < gains.length; label++) {
            DMatrixRMaj errors = computeErrors(completeInputs, completeLabels, prior.length, label);
            gains[label] = Arrays.copyOf(
                    StackedRegression.computeWeights(errors, settings.stackingScale(), prior), viewCount + 1);
            for (int view = 0; view < viewCount; view++) {
                gains[label][view] = Math.max(MIN_GAIN, gains[label][view] / marginFractions[view]);
            }
        }
    }

    /** Returns the errors of one label's scores, of shape [terms, sequences]. */
    private static DMatrixRMaj computeErrors(List<Input> inputs, int[] trueLabels, int termCount, int label) {
        DMatrixRMaj errors = new DMatrixRMaj(termCount, trueLabels.length);
        for (int column = 0; column < trueLabels.length; column++) {
            Input input = inputs.get(column);
            List<ViewScores> views = input.views.inlierViews;
            for (int term = 0; term < termCount; term++) {
                double[] scores = term == views.size()
                        ? input.jointScores
                        : views.get(term).scores();
                errors.unsafe_set(term, column, scores[label] - (trueLabels[column] == label ? 1 : 0));
            }
        }
        return errors;
    }

    EnsembleScores combine(Input input) {
        return new EnsembleScores(
                combine(input, input.views.agreementWeights), combine(input, input.views.inlierWeights));
    }

    private double[] combine(Input input, double[] viewWeights) {
        List<ViewScores> views = input.views.inlierViews;
        int[] positions = views.stream()
                .mapToInt(view -> viewIndices.indexOf(view.classifier().viewIndex()))
                .toArray();
        // The joint term is as reliable as its least reliable view.
        double jointReliability = 1;
        for (int index = 0; index < positions.length; index++) {
            jointReliability = Math.min(jointReliability, viewWeights[index] / marginFractions[positions[index]]);
        }
        double[] scores = new double[gains.length];
        for (int label = 0; label < scores.length; label++) {
            double totalWeight = 0;
            if (input.jointScores.length > 0) {
                totalWeight = jointReliability * gains[label][viewIndices.size()];
                scores[label] = totalWeight * input.jointScores[label];
            }
            for (int index = 0; index < positions.length; index++) {
                double weight = viewWeights[index] * gains[label][positions[index]];
                scores[label] += weight * views.get(index).scores()[label];
                totalWeight += weight;
            }
            scores[label] /= totalWeight;
        }
        return scores;
    }
}
