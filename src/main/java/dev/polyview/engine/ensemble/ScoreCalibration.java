package dev.polyview.engine.ensemble;

import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Median;
import dev.polyview.engine.math.Softmax;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Calibrates the scores of one subset of views on held-out training scores: temperature scaling for the probabilities,
 * and an empirical p-value for novelty detection.
 */
public final class ScoreCalibration {
    /** Convergence is quadratic, so the error after a step of this size is negligible. */
    private static final double STEP_TOLERANCE = 1e-3;

    /** Multiplies scores to give logits. */
    final double inverseTemperature;

    private final EnsembleSettings settings;
    private final double[] errorRates;
    private final double[] medianResiduals;
    private final double[] residualScales;
    private final double[] sortedNoveltyScores;

    ScoreCalibration(
            List<EnsembleScores> heldOutScores, List<Integer> labels, int labelCount, EnsembleSettings settings) {
        this.settings = settings;
        inverseTemperature = fitInverseTemperature(
                heldOutScores.stream().map(sequence -> sequence.scores()).toList(), labels, settings);
        errorRates = IntStream.range(0, labelCount)
                .mapToDouble(label -> IntStream.range(0, labels.size())
                        .filter(i -> Indices.argMax(heldOutScores.get(i).scores()) == label)
                        .mapToDouble(i -> labels.get(i) == label ? 0 : 1)
                        .average()
                        .orElse(1))
                .toArray();
        double[] residuals = heldOutScores.stream()
                .mapToDouble(ScoreCalibration::computeResidual)
                .toArray();
        IntFunction<IntStream> rowsOfLabel =
                label -> IntStream.range(0, labels.size()).filter(i -> labels.get(i) == label);
        medianResiduals = IntStream.range(0, labelCount)
                .mapToDouble(label -> Median.of(rowsOfLabel.apply(label).mapToDouble(i -> residuals[i])))
                .map(median -> Double.isNaN(median) ? 0 : median)
                .toArray();
        IntToDoubleFunction deviation = i -> Math.abs(residuals[i] - medianResiduals[labels.get(i)]) + Float.MIN_NORMAL;
        double meanDeviation = IntStream.range(0, labels.size())
                .mapToDouble(deviation)
                .average()
                .orElse(1);
        residualScales = IntStream.range(0, labelCount)
                .mapToDouble(label -> rowsOfLabel
                        .apply(label)
                        .mapToDouble(deviation)
                        .average()
                        .orElse(meanDeviation))
                .map(labelDeviation -> 1 + settings.labelSpreadWeight() * (labelDeviation / meanDeviation - 1))
                .toArray();
        sortedNoveltyScores = heldOutScores.stream()
                .mapToDouble(this::computeNoveltyScore)
                .sorted()
                .toArray();
    }

    /**
     * Finds the maximum-likelihood inverse temperature by Newton's method. As in Platt scaling, the targets are
     * smoothed by one pseudo-error, which keeps the result finite if there are no errors.
     */
    public static double fitInverseTemperature(List<double[]> scores, List<Integer> labels, EnsembleSettings settings) {
        double labelSmoothing = 1.0 / (scores.size() + 2);
        double inverseTemperature = 0;
        for (int step = 0; step < settings.temperatureSteps(); step++) {
            double gradient = 0;
            double curvature = Double.MIN_NORMAL;
            for (int i = 0; i < scores.size(); i++) {
                double[] sequenceScores = scores.get(i);
                double[] probabilities = applySoftmax(sequenceScores, inverseTemperature);
                double mean = 0;
                double meanSquare = 0;
                for (int label = 0; label < sequenceScores.length; label++) {
                    mean += probabilities[label] * sequenceScores[label];
                    meanSquare += probabilities[label] * sequenceScores[label] * sequenceScores[label];
                    gradient += labelSmoothing * sequenceScores[label] / sequenceScores.length;
                }
                gradient += (1 - labelSmoothing) * sequenceScores[labels.get(i)] - mean;
                curvature += Math.max(0, meanSquare - mean * mean);
            }
            double previous = inverseTemperature;
            inverseTemperature = Math.clamp(previous + gradient / curvature, 1, settings.maxInverseTemperature());
            if (Math.abs(inverseTemperature - previous) < STEP_TOLERANCE) {
                break;
            }
        }
        return inverseTemperature;
    }

    public static double[] applySoftmax(double[] scores, double inverseTemperature) {
        double[] logits = new double[scores.length];
        Arrays.setAll(logits, label -> inverseTemperature * scores[label]);
        return Softmax.computeProbabilities(logits);
    }

    /** Returns the error rate of the held-out sequences that have the same predicted label. */
    double getErrorRate(EnsembleScores sequence) {
        return errorRates[Indices.argMax(sequence.scores())];
    }

    /** Returns the p-value: the fraction of held-out sequences whose novelty score is at least this sequence's. */
    double computeFamiliarity(EnsembleScores sequence) {
        int searchResult = Arrays.binarySearch(sortedNoveltyScores, computeNoveltyScore(sequence));
        return (sortedNoveltyScores.length - (searchResult < 0 ? -searchResult - 1 : searchResult) + 1.0)
                / (sortedNoveltyScores.length + 1);
    }

    boolean isNovel(EnsembleScores sequence) {
        double noveltyScore = computeNoveltyScore(sequence);
        return noveltyScore > settings.minNoveltyScore()
                && sortedNoveltyScores.length > 0
                && noveltyScore
                        > sortedNoveltyScores[(int) ((1 - settings.falseAlarmRate()) * sortedNoveltyScores.length)];
    }

    /** Standardises the residual for the predicted label, because some labels have larger and more varied residuals. */
    private double computeNoveltyScore(EnsembleScores sequence) {
        int label = Indices.argMax(sequence.scores());
        return (computeResidual(sequence) - medianResiduals[label]) / residualScales[label];
    }

    /** Returns the squared distance between the scores and the predicted label's one-hot vector. */
    private static double computeResidual(EnsembleScores sequence) {
        int label = Indices.argMax(sequence.scores());
        return 1
                - 2 * sequence.inlierWeightedScores()[label]
                + Arrays.stream(sequence.inlierWeightedScores())
                        .map(score -> score * score)
                        .sum();
    }
}
