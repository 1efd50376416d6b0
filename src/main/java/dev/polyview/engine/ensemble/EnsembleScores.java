package dev.polyview.engine.ensemble;

/**
 * The ensemble's score of each label for one sequence.
 *
 * @param inlierWeightedScores weighted without the views' agreement, because disagreement is evidence of a novel action
 */
@SuppressWarnings("ArrayRecordComponent")
record EnsembleScores(double[] scores, double[] inlierWeightedScores) {}
