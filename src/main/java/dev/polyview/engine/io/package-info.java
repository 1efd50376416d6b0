/**
 * Types that all input readers share: file references with read options, format signatures, and size-limited zip
 * access. The subpackages parse the individual formats. Input is untrusted, and invalid input is reported as a
 * {@link dev.polyview.engine.BadInputException}.
 */
package dev.polyview.engine.io;
