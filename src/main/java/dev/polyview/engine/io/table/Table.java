package dev.polyview.engine.io.table;

import java.util.List;
import org.ejml.data.DMatrixRMaj;

/**
 * A multivariate time series from a sensor or a pose tracker.
 *
 * @param columnNames the feature names, or an empty list if the file has no header
 * @param values a frames-by-features matrix, with NaN for missing values
 * @param labelColumnNames the file's columns that are omitted because they contain labels, ids or comments
 */
public record Table(
        List<String> columnNames, DMatrixRMaj values, FrameTimestamps timestamps, List<String> labelColumnNames) {
    public Table(List<String> columnNames, DMatrixRMaj values, FrameTimestamps timestamps) {
        this(columnNames, values, timestamps, List.of());
    }
}
