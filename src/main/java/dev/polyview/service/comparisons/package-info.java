/** Evaluates several recipes on the same folds, and ranks them. */
package dev.polyview.service.comparisons;
