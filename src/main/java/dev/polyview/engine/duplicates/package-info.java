/**
 * Finds clips that are copies of each other by their content, regardless of their timestamps, number format or video
 * encoding. Fingerprints select candidate pairs, whose frames are then compared.
 */
package dev.polyview.engine.duplicates;
