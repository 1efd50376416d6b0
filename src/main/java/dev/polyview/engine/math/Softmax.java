package dev.polyview.engine.math;

/** The softmax function, which converts label scores (logits) to probabilities. */
public final class Softmax {
    private Softmax() {}

    public static double[] computeProbabilities(double[] scores) {
        double[] probabilities = new double[scores.length];
        double sum = exponentiateShifted(scores, probabilities);
        for (int label = 0; label < probabilities.length; label++) {
            probabilities[label] /= sum;
        }
        return probabilities;
    }

    /** Returns {@code -log P(labelIndex)}, which is finite even if the probability underflows to zero. */
    public static double computeCrossEntropy(double[] scores, int labelIndex) {
        return scores[Indices.argMax(scores)]
                - scores[labelIndex]
                + StrictMath.log(exponentiateShifted(scores, new double[scores.length]));
    }

    /** Fills {@code exponentials} with {@code exp(score - maxScore)}, and returns their sum. */
    private static double exponentiateShifted(double[] scores, double[] exponentials) {
        double maxScore = scores[Indices.argMax(scores)];
        double sum = 0;
        for (int label = 0; label < exponentials.length; label++) {
            exponentials[label] = StrictMath.exp(scores[label] - maxScore);
            sum += exponentials[label];
        }
        return sum;
    }
}
