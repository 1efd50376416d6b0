/**
 * Cross-validation of recipes, and evaluation of trained models. A {@link Protocol} splits sequences into folds,
 * {@link CrossValidation} trains and tests on each fold, and {@link EvaluationMetrics} aggregates the predictions.
 * {@link TimelineTester} segments the test recordings, and {@link TimelineScore} scores their segments. The
 * records are stored as JSON or returned by the API, so their JSON keys must not change.
 */
package dev.polyview.engine.validation;
