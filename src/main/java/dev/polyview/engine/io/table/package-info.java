/**
 * Reads sensor and pose time series from delimited text, Excel, JSON, NumPy and MATLAB files. Each format is parsed
 * into a {@link dev.polyview.engine.io.table.RawTable}, whose columns are then classified as timestamps, features or
 * ignored. {@link dev.polyview.engine.io.table.TableReader} is the entry point.
 */
package dev.polyview.engine.io.table;
