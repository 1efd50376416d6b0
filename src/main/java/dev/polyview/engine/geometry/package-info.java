/**
 * Finds the columns of a table that are the axes of one sensor or the coordinates of one joint, from the column names
 * and a sample of the training frames.
 */
package dev.polyview.engine.geometry;
