package dev.polyview.engine.instant;

import dev.polyview.engine.math.Indices;
import java.util.Arrays;

/**
 * The output for one instant, of one view or as a weighted mean of several.
 *
 * @param scores for each label; near 1 for the true one
 * @param distances the squared distance to each label's {@linkplain LabelCentroids centroid}
 */
@SuppressWarnings("ArrayRecordComponent")
public record InstantScores(double[] scores, double[] distances, double weight) {
    /** Returns the weighted mean. */
    InstantScores merge(InstantScores other) {
        double fraction = other.weight / (weight + other.weight);
        return new InstantScores(
                interpolate(scores, other.scores, fraction),
                interpolate(distances, other.distances, fraction),
                weight + other.weight);
    }

    public int findBestLabel() {
        return Indices.argMax(scores);
    }

    /** Returns the squared distance between the scores and the one-hot vector of the best label. */
    public double computeResidual() {
        double residual = 1 - 2 * scores[findBestLabel()];
        for (double score : scores) {
            residual += score * score;
        }
        return residual;
    }

    public static double[] interpolate(double[] from, double[] to, double fraction) {
        double[] values = new double[from.length];
        Arrays.setAll(values, i -> from[i] + fraction * (to[i] - from[i]));
        return values;
    }
}
