/**
 * Expands a table's columns into the channels that its classifier reads: first geometry, such as norms and angles, and
 * then velocities and energies at several time scales.
 */
package dev.polyview.engine.signal;
