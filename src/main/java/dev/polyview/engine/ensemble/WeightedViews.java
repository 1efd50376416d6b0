package dev.polyview.engine.ensemble;

import dev.polyview.engine.ensemble.ViewClassifier.ViewScores;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Softmax;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Weights the views of one sequence. A view's weight is proportional to its held-out margin times its reliability, and
 * its reliability is its inlier score times its agreement with the other views.
 */
final class WeightedViews {

    /** The weights by view index. They sum to 1, and an excluded view has weight 0. */
    final SortedMap<Integer, Double> weights = new TreeMap<>();

    /** The weight of each of {@link #inlierViews}. */
    final double[] agreementWeights;

    /** Like {@link #agreementWeights}, but without the agreement factor. */
    final double[] inlierWeights;

    /** The views whose inlier score is high enough for them to be considered. */
    final List<ViewScores> inlierViews;

    WeightedViews(List<ViewScores> allViews, EnsembleSettings settings) {
        ViewScores leadingView = Collections.max(
                allViews,
                Comparator.comparingDouble(viewScores ->
                        viewScores.inlierScore() * viewScores.classifier().heldOutMargin()));
        inlierViews = allViews.stream()
                .filter(viewScores ->
                        viewScores.inlierScore() >= settings.minRelativeReliability() * leadingView.inlierScore())
                .toList();
        double[] relativeInlierScores = inlierViews.stream()
                .mapToDouble(viewScores -> Math.min(1, viewScores.inlierScore() / leadingView.inlierScore()))
                .toArray();
        double[] reliabilities = IntStream.range(0, relativeInlierScores.length)
                .mapToDouble(
                        index -> relativeInlierScores[index] * computeAgreement(index, relativeInlierScores, settings))
                .toArray();
        double minReliability =
                settings.minRelativeReliability() * reliabilities[Indices.argMax(computeWeights(reliabilities))];
        agreementWeights = computeWeights(Arrays.stream(reliabilities)
                .map(reliability -> reliability < minReliability ? 0 : reliability)
                .toArray());
        allViews.forEach(viewScores -> weights.put(viewScores.classifier().viewIndex(), 0.0));
        for (int index = 0; index < agreementWeights.length; index++) {
            weights.put(inlierViews.get(index).classifier().viewIndex(), agreementWeights[index]);
        }
        inlierWeights = computeWeights(relativeInlierScores);
    }

    /**
     * Returns the posterior probability that the view is not faulty. A working view's label distribution matches that
     * of the other views, and a faulty view's is independent of it.
     */
    private double computeAgreement(int index, double[] relativeInlierScores, EnsembleSettings settings) {
        double[] viewProbabilities = Softmax.computeProbabilities(sumScores(otherIndex ->
                otherIndex == index ? inlierViews.get(index).classifier().inverseTemperature() : 0));
        double[] otherProbabilities = Softmax.computeProbabilities(sumScores(otherIndex -> otherIndex == index
                ? 0
                : relativeInlierScores[otherIndex]
                        * inlierViews.get(otherIndex).classifier().inverseTemperature()));
        double likelihoodRatio = Float.MIN_NORMAL;
        for (int label = 0; label < viewProbabilities.length; label++) {
            likelihoodRatio += viewProbabilities.length * viewProbabilities[label] * otherProbabilities[label];
        }
        return likelihoodRatio / (settings.faultPriorOdds() + likelihoodRatio);
    }

    private double[] computeWeights(double[] reliabilities) {
        double[] weighted = IntStream.range(0, reliabilities.length)
                .mapToDouble(index -> reliabilities[index]
                        * inlierViews.get(index).classifier().heldOutMargin())
                .toArray();
        double total = Arrays.stream(weighted).sum();
        return Arrays.stream(weighted).map(weight -> weight / total).toArray();
    }

    private double[] sumScores(IntToDoubleFunction viewWeight) {
        double[] sum = new double[inlierViews.getFirst().scores().length];
        for (int index = 0; index < inlierViews.size(); index++) {
            double weight = viewWeight.applyAsDouble(index);
            double[] scores = inlierViews.get(index).scores();
            for (int label = 0; label < sum.length; label++) {
                sum[label] += weight * scores[label];
            }
        }
        return sum;
    }
}
