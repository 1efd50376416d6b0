/**
 * Label scores for each instant of a recording, computed incrementally: causal filters and random ReLU units for each
 * frame, pooled over windows around the instant, and ridge regression.
 */
package dev.polyview.engine.instant;
