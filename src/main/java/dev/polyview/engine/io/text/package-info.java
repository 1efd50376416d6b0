/**
 * Reads delimited text files and Excel worksheets as rows of text cells, and parses numbers and timestamps in those
 * cells. {@link dev.polyview.engine.io.text.RowSource} is the entry point.
 */
package dev.polyview.engine.io.text;
