/**
 * Detects input that is outside the range of the training data: a sequence that is too short, and a table in another
 * unit, orientation or column order.
 */
package dev.polyview.engine.range;
