package dev.polyview.engine.duplicates;

import dev.polyview.engine.descriptor.FeatureMatrix;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** Decides whether two aligned ranges of rows are equal up to rounding, or are only similar performances. */
final class TableCopyVerifier {
    // The maximum squared difference, as a fraction of the variance.
    private static final double MAX_ROUNDING_ERROR = 0.05;
    private static final double MAX_FLOAT_ERROR = 1e-8;

    /** Rounding errors change from frame to frame by about twice their energy, and a difference in style by far less. */
    private static final double MIN_ERROR_CHANGE_RATIO = 0.25;

    /** Rounding preserves the order of a column's values. Interpolated cells cause a few inversions. */
    private static final double MAX_INVERSION_FRACTION = 0.05;

    /** Signals with fewer levels, such as those of a switch, can be equal by chance. */
    private static final int MIN_LEVEL_COUNT = 16;

    private double variance;
    private double error;
    private double errorChange;

    private TableCopyVerifier(FeatureMatrix first, FeatureMatrix second) {
        float[] mean = first.computeMeanOffsets();
        for (int column = 0; column < mean.length; column++) {
            addColumn(first, second, column, mean[column]);
        }
    }

    static boolean isCopy(FeatureMatrix first, FeatureMatrix second) {
        if (first.featureCount() != second.featureCount()) {
            return false;
        }
        TableCopyVerifier sums = new TableCopyVerifier(first, second);

        return sums.error < MAX_ROUNDING_ERROR * sums.variance
                && (sums.error < MAX_FLOAT_ERROR * sums.variance
                        || sums.errorChange > MIN_ERROR_CHANGE_RATIO * sums.error)
                && haveSameOrder(first.offsets(), second.offsets());
    }

    /** Skips a column that is constant in both ranges, because a copy may have another actor's id. */
    private void addColumn(FeatureMatrix first, FeatureMatrix second, int column, double mean) {
        double originDifference = first.origin().get(column) - second.origin().get(column);
        double columnError = 0;
        double previousDifference = 0;
        boolean varies = false;
        for (int row = 0; row < first.frameCount() && !Double.isNaN(originDifference); row++) {
            double value = first.offsets().unsafe_get(row, column);
            double otherValue = second.offsets().unsafe_get(row, column);
            double difference = originDifference + value - otherValue;
            varies |= value != first.offsets().unsafe_get(0, column)
                    || otherValue != second.offsets().unsafe_get(0, column);
            variance += (value - mean) * (value - mean);
            columnError += difference * difference;
            errorChange += row == 0 ? 0 : (difference - previousDifference) * (difference - previousDifference);
            previousDifference = difference;
        }
        error += varies ? columnError : 0;
    }

    private static boolean haveSameOrder(FMatrixRMaj first, FMatrixRMaj second) {
        int levelCount = 0;
        int inversionCount = 0;
        for (int i = 0; i < first.numCols; i++) {
            int column = i;
            int[] rows = IntStream.range(0, first.numRows)
                    .boxed()
                    .sorted(Comparator.<Integer>comparingDouble(row -> first.get(row, column))
                            .thenComparingDouble(row -> second.get(row, column)))
                    .mapToInt(Integer::intValue)
                    .toArray();
            for (int rank = 1; rank < rows.length; rank++) {
                levelCount += first.get(rows[rank], column) > first.get(rows[rank - 1], column) ? 1 : 0;
                inversionCount += second.get(rows[rank], column) < second.get(rows[rank - 1], column) ? 1 : 0;
            }
        }
        return levelCount >= MIN_LEVEL_COUNT && inversionCount <= MAX_INVERSION_FRACTION * levelCount;
    }
}
