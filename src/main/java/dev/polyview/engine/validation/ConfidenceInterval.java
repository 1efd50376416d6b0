package dev.polyview.engine.validation;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * A 95% confidence interval, computed by a cluster bootstrap over actors. Actors are the resampling unit because
 * results vary far more between people than between the recordings of one person.
 */
public record ConfidenceInterval(double low, double high) {
    private static final int RESAMPLE_COUNT = 4000;
    private static final double TAIL_PROBABILITY = 0.025;

    /** The 97.5% quantile of the standard normal distribution. */
    private static final double NORMAL_QUANTILE = 1.959964;

    /**
     * Returns the interval of an accuracy, or null for a single actor. It contains the Wilson score interval for the
     * total sequence count, so it does not collapse if all actors have the same accuracy.
     *
     * @param scoresByActor for each actor, a score in [0, 1] for each sequence
     */
    static @Nullable ConfidenceInterval ofProportion(List<double[]> scoresByActor) {
        double proportion = computeMean(scoresByActor);
        double zSquaredOverN = NORMAL_QUANTILE * NORMAL_QUANTILE / countScores(scoresByActor);
        double center = (proportion + zSquaredOverN / 2) / (1 + zSquaredOverN);
        double halfWidth = Math.sqrt(zSquaredOverN * proportion * (1 - proportion) + zSquaredOverN * zSquaredOverN / 4)
                / (1 + zSquaredOverN);
        return computeBootstrapInterval(scoresByActor, center - halfWidth, center + halfWidth, 0);
    }

    /**
     * Returns the interval of a mean paired difference, or null for a single actor. It contains the
     * normal-approximation interval for independent sequences, clipped to [-1, 1].
     *
     * @param scoresByActor for each actor, a score difference in [-1, 1] for each sequence
     */
    static @Nullable ConfidenceInterval ofDifference(List<double[]> scoresByActor) {
        double mean = computeMean(scoresByActor);
        double sumOfSquaredDeviations = streamScores(scoresByActor)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        double halfWidth = NORMAL_QUANTILE * Math.sqrt(sumOfSquaredDeviations) / countScores(scoresByActor);
        return computeBootstrapInterval(scoresByActor, mean - halfWidth, mean + halfWidth, -1);
    }

    static double computeMean(List<double[]> scoresByActor) {
        return streamScores(scoresByActor).average().orElseThrow();
    }

    /**
     * Returns the percentile bootstrap interval, extended to contain {@code [analyticLow, analyticHigh]} and clipped to
     * {@code [minValue, 1]}. A percentile interval is too narrow for few actors, so it is scaled by the ratio of
     * Student's t quantile to the normal quantile, and by Bessel's correction.
     */
    private static @Nullable ConfidenceInterval computeBootstrapInterval(
            List<double[]> scoresByActor, double analyticLow, double analyticHigh, double minValue) {
        int actorCount = scoresByActor.size();
        if (actorCount < 2) {
            return null;
        }
        double[] means = computeBootstrapMeans(scoresByActor);
        double mean = computeMean(scoresByActor);
        double correctionFactor = TDistribution.of(actorCount - 1).inverseSurvivalProbability(TAIL_PROBABILITY)
                / NORMAL_QUANTILE
                * Math.sqrt(actorCount / (actorCount - 1.0));
        int tailCount = (int) (TAIL_PROBABILITY * RESAMPLE_COUNT);
        return new ConfidenceInterval(
                Math.max(minValue, Math.min(analyticLow, mean + correctionFactor * (means[tailCount] - mean))),
                Math.min(
                        1,
                        Math.max(
                                analyticHigh,
                                mean + correctionFactor * (means[RESAMPLE_COUNT - 1 - tailCount] - mean))));
    }

    /** Returns the mean score of each bootstrap sample of actors, in ascending order. */
    private static double[] computeBootstrapMeans(List<double[]> scoresByActor) {
        double[] actorSums = scoresByActor.stream()
                .mapToDouble(scores -> Arrays.stream(scores).sum())
                .toArray();
        Random random = new Random(0);
        double[] means = new double[RESAMPLE_COUNT];
        for (int resample = 0; resample < RESAMPLE_COUNT; resample++) {
            int sequenceCount = 0;
            for (int draw = 0; draw < actorSums.length; draw++) {
                int actorIndex = random.nextInt(actorSums.length);
                means[resample] += actorSums[actorIndex];
                sequenceCount += scoresByActor.get(actorIndex).length;
            }
            means[resample] /= sequenceCount;
        }
        Arrays.sort(means);
        return means;
    }

    private static DoubleStream streamScores(List<double[]> scoresByActor) {
        return scoresByActor.stream().flatMapToDouble(Arrays::stream);
    }

    private static double countScores(List<double[]> scoresByActor) {
        return scoresByActor.stream().mapToInt(scores -> scores.length).sum();
    }
}
