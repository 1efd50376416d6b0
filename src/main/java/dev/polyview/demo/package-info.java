/**
 * Renders a synthetic multi-view action dataset for the demo and for tests. Keyframe animations drive a body model of
 * capsules, which is projected and rasterised for three fixed cameras. All randomness is seeded by actor, sequence or
 * camera name, so the output is reproducible. {@link SyntheticDatasetWriter} is the entry point.
 */
package dev.polyview.demo;
