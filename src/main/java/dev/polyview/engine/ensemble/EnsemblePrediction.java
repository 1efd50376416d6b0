package dev.polyview.engine.ensemble;

import dev.polyview.engine.math.Softmax;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The view ensemble's calibrated scores for one sequence, before they are combined with the HCRF's probabilities. */
public final class EnsemblePrediction {

    private final Map<Integer, Double> viewWeights;
    private final EnsembleScores scores;
    private final ScoreCalibration calibration;
    private final int modelViewCount;
    private final EnsembleSettings settings;

    EnsemblePrediction(
            Map<Integer, Double> viewWeights,
            EnsembleScores scores,
            ScoreCalibration calibration,
            int modelViewCount,
            EnsembleSettings settings) {
        this.viewWeights = viewWeights;
        this.scores = scores;
        this.calibration = calibration;
        this.modelViewCount = modelViewCount;
        this.settings = settings;
    }

    /** Returns the weights by view index. They sum to 1, and an excluded view has weight 0. */
    public Map<Integer, Double> viewWeights() {
        return viewWeights;
    }

    public Set<Integer> getIncludedViews() {
        return viewWeights().entrySet().stream()
                .filter(weight -> weight.getValue() > 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Returns a score for each label, which is near 1 if the whole sequence is that action, and lower if a part is. */
    public double[] getLabelScores() {
        return scores.inlierWeightedScores();
    }

    /** Returns the p-value of the sequence among held-out training sequences. A low value suggests a novel action. */
    public double computeFamiliarity() {
        return calibration.computeFamiliarity(scores);
    }

    public boolean isNovel() {
        return calibration.isNovel(scores);
    }

    /** Returns the final probability of each label. {@code hcrfWeight} is the model's. */
    public double[] combineProbabilities(double[] hcrfProbabilities, double hcrfWeight) {
        double[] logits = computeLogits(hcrfProbabilities, hcrfWeight);
        double novelOdds = settings.novelPriorOdds()
                * settings.novelDensityShape()
                * StrictMath.pow(computeFamiliarity(), settings.novelDensityShape() - 1);
        // A novel action has a uniform distribution over the labels.
        return Arrays.stream(Softmax.computeProbabilities(logits))
                .map(probability -> (probability + novelOdds / logits.length) / (1 + novelOdds))
                .toArray();
    }

    /** The HCRF was trained on all views, so its weight shrinks with fewer. */
    double[] computeLogits(double[] hcrfProbabilities, double hcrfWeight) {
        double uncertainty = Math.min(1, settings.errorRateScale() * calibration.getErrorRate(scores));
        double weight = (hcrfWeight + uncertainty * uncertainty * uncertainty)
                * getIncludedViews().size()
                / modelViewCount;
        double[] logits = new double[hcrfProbabilities.length];
        Arrays.setAll(
                logits,
                label -> calibration.inverseTemperature * scores.scores()[label]
                        + weight * StrictMath.log(hcrfProbabilities[label] + settings.hcrfProbabilityFloor()));
        return logits;
    }
}
