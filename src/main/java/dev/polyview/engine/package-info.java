/**
 * The recognition engine, which has no dependency on Spring, HTTP or SQL. Its entry points are {@code ModelTrainer}
 * and {@code Recognizer} in the {@code recognition} package. This package holds what all stages share: parallel
 * loops, progress reporting and the exception for invalid input.
 */
package dev.polyview.engine;
