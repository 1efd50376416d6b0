/**
 * The default model's per-view classifiers: ridge regression on random features of a whole clip. This package also
 * weights the views by reliability, calibrates their probabilities and detects novel actions.
 */
package dev.polyview.engine.ensemble;
