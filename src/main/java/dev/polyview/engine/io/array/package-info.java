/**
 * Reads n-dimensional numeric arrays from NumPy (.npy, .npz) and MATLAB (.mat) files within memory limits, and infers
 * their time and colour axes. {@link dev.polyview.engine.io.array.ArrayFile} is the entry point.
 */
package dev.polyview.engine.io.array;
