package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.ensemble.ScoreCalibration;
import dev.polyview.engine.instant.InstantModel;
import dev.polyview.engine.instant.InstantScores;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.recognition.Model;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The terms of the {@link LabelDecoder}, whose states are the labels, followed by a background state with a gain of 0. */
final class Emissions {
    /** A label's entry cost is this multiple of its median number of steps. */
    private static final double ENTRY_COST_FACTOR = 0.05;

    private static final double MAX_ENTRY_COST = 4;
    private static final double BACKGROUND_ENTRY_COST = 0.8;

    /** The gain of the best label if its scores are one-hot. It falls to 0 at a novelty of 1. */
    private static final double MAX_GAIN = 0.5;

    /** Limits the loss for a larger novelty, as a multiple of the maximum gain. */
    private static final double MIN_FIT = -0.5;

    // The novelty is a weighted sum of two statistics, each relative to its held-out value or a floor.
    private static final double RESIDUAL_WEIGHT = 0.25;
    private static final double DISTANCE_WEIGHT = 0.25;
    private static final double MIN_RESIDUAL = 0.3;
    private static final double MIN_DISTANCE = 0.15;

    // Another noise level suffices to exceed the held-out distance of uniform training clips. The distance alone
    // therefore rejects an instant only if it is also large compared with the training instants' variance of 1.
    private static final double MAX_DISTANCE_TERM = 0.8;
    private static final double MAX_DISTANCE = 2;

    /** The window score at which a label's gain is 0. */
    private static final double BACKGROUND_WINDOW_SCORE = 0.2;

    private static final double WINDOW_WEIGHT = 0.6;

    /** Each label loses this much at an idle instant, which bridges a short pause within an action. */
    private static final double IDLE_PENALTY = 0.15;

    /** The fraction of its gain that a label then retains, so that a pause joins the right neighbour. */
    private static final double IDLE_GAIN_FRACTION = 0.05;

    /** Extends an action over the instants that have motion but no scores, as when the subject leaves. */
    private static final double UNSCORED_GAIN = 0.01;

    /** For a model without a calibration of instants. */
    private static final double DEFAULT_INVERSE_TEMPERATURE = 10;

    final int backgroundState;
    final double[] entryCosts;
    private final @Nullable InstantModel instants;
    private final double inverseTemperature;
    private final boolean hasPersonViews;

    Emissions(Model model, double stepSeconds) {
        backgroundState = model.labels().size();
        entryCosts = DoubleStream.concat(
                        requireNonNull(model.actionStatistics())
                                .streamMedianSeconds()
                                .map(seconds -> Math.min(MAX_ENTRY_COST, ENTRY_COST_FACTOR * seconds / stepSeconds)),
                        DoubleStream.of(BACKGROUND_ENTRY_COST))
                .toArray();
        instants = model.instantModel();
        hasPersonViews = !model.personViews().isEmpty();
        inverseTemperature = instants == null ? DEFAULT_INVERSE_TEMPERATURE : instants.inverseTemperature();
    }

    /** Only the background is possible at an instant that no view {@code isVisible} in. */
    double[] computeGains(
            @Nullable InstantScores instantScores,
            double @Nullable [] windowScores,
            boolean isActive,
            boolean isVisible) {
        double[] gains = new double[backgroundState + 1];
        double[] scores = combineScores(instantScores, windowScores);
        if (scores == null) {
            Arrays.fill(
                    gains,
                    0,
                    backgroundState,
                    isActive && hasPersonViews ? UNSCORED_GAIN : isVisible ? -IDLE_PENALTY : Double.NEGATIVE_INFINITY);
            return gains;
        }
        double windowWeight = windowScores == null ? 0 : instantScores == null ? 1 : WINDOW_WEIGHT;
        double backgroundScore = windowWeight * BACKGROUND_WINDOW_SCORE;
        if (instantScores != null) {
            double margin = MAX_GAIN * Math.max(MIN_FIT, 1 - computeNovelty(instantScores));
            backgroundScore += (1 - windowWeight) * (instantScores.scores()[instantScores.findBestLabel()] - margin);
            if (margin < 0) {
                // The windows' scores must not outweigh a novel instant, because they extrapolate too.
                backgroundScore = Math.max(backgroundScore, scores[Indices.argMax(scores)] - margin);
            }
        }
        for (int label = 0; label < scores.length; label++) {
            double gain = scores[label] - backgroundScore;
            gains[label] = isActive ? gain : Math.min(gain, IDLE_GAIN_FRACTION * gain - IDLE_PENALTY);
        }
        return gains;
    }

    /** Returns the probability of each label, followed by 0 for the background. */
    double[] computeProbabilities(@Nullable InstantScores instantScores, double @Nullable [] windowScores) {
        double[] scores = combineScores(instantScores, windowScores);
        return scores == null
                ? new double[backgroundState + 1]
                : Arrays.copyOf(ScoreCalibration.applySoftmax(scores, inverseTemperature), backgroundState + 1);
    }

    /** Returns a value above 1 for an action that is unlike the best label's held-out sequences. */
    private double computeNovelty(InstantScores scores) {
        int label = scores.findBestLabel();
        InstantModel model = requireNonNull(instants);
        double residualRatio = scores.computeResidual()
                / Math.max(MIN_RESIDUAL, model.heldOutResiduals().get(label));
        double distance = scores.distances()[label];
        double distanceRatio =
                distance / Math.max(MIN_DISTANCE, model.heldOutDistances().get(label));
        return RESIDUAL_WEIGHT * residualRatio
                + Math.min(DISTANCE_WEIGHT * distanceRatio, Math.max(MAX_DISTANCE_TERM, distance / MAX_DISTANCE));
    }

    private static double @Nullable [] combineScores(
            @Nullable InstantScores instantScores, double @Nullable [] windowScores) {
        if (instantScores == null) {
            return windowScores;
        }
        return windowScores == null
                ? instantScores.scores()
                : InstantScores.interpolate(instantScores.scores(), windowScores, WINDOW_WEIGHT);
    }
}
