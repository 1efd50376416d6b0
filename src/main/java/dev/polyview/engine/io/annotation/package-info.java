/**
 * Reads the annotations that accompany recordings: dataset manifests, per-frame labels, person masks and bounding
 * boxes.
 */
package dev.polyview.engine.io.annotation;
