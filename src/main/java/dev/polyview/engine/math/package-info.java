/**
 * Numerical primitives of the engine: single-precision matrix products and decompositions by OpenBLAS, SIMD kernels,
 * and small statistical functions. On one kind of processor, results depend neither on the thread count nor on whether
 * the JIT has compiled the code.
 */
package dev.polyview.engine.math;
