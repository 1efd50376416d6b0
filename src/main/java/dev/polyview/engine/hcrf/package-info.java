/**
 * A hidden conditional random field (HCRF) that classifies sequences of feature vectors. {@link HcrfTrainer} fits an
 * {@link Hcrf} with Adam or SGD under an L1 penalty, or with L-BFGS under an L2 penalty. {@link HcrfClassifier}
 * computes label probabilities by the forward algorithm, and hidden state paths by the Viterbi algorithm.
 */
package dev.polyview.engine.hcrf;
