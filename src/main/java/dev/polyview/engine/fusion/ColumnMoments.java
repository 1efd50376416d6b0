package dev.polyview.engine.fusion;

import dev.polyview.engine.descriptor.FeatureMatrix;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * The count, mean and centred sum of squares of each column, merged by the pairwise update of Chan, Golub and LeVeque.
 */
final class ColumnMoments {
    /** A column is constant if its standard deviation is below this times {@code max(1, |mean|)}. */
    private static final double RELATIVE_TOLERANCE = 1e-14;

    private final double[] counts;
    private final double[] means;
    private final double[] centeredSquares;

    ColumnMoments(int featureCount) {
        counts = new double[featureCount];
        means = new double[featureCount];
        centeredSquares = new double[featureCount];
    }

    int featureCount() {
        return means.length;
    }

    void add(FeatureMatrix frames) {
        int featureCount = frames.featureCount();
        float[] offsets = frames.offsets().data;
        double[] sum = new double[featureCount];
        double[] sumOfSquares = new double[featureCount];
        for (int rowOffset = 0; rowOffset < frames.frameCount() * featureCount; rowOffset += featureCount) {
            for (int column = 0; column < featureCount; column++) {
                double offset = offsets[rowOffset + column];
                sum[column] += offset;
                sumOfSquares[column] += offset * offset;
            }
        }
        for (int column = 0; column < featureCount; column++) {
            double origin = frames.origin().get(column);
            double meanOffset = sum[column] / frames.frameCount();
            if (!Double.isNaN(origin)) {
                merge(
                        column,
                        frames.frameCount(),
                        origin + meanOffset,
                        sumOfSquares[column] - sum[column] * meanOffset);
            }
        }
    }

    void add(ColumnMoments other) {
        for (int column = 0; column < means.length; column++) {
            if (other.counts[column] > 0) {
                merge(column, other.counts[column], other.means[column], other.centeredSquares[column]);
            }
        }
    }

    /** Returns a standardizer that only subtracts the mean. */
    Standardizer toCenteringTransform() {
        FMatrixRMaj ones = new FMatrixRMaj(1, means.length);
        Arrays.fill(ones.data, 1);
        return new Standardizer(DMatrixRMaj.wrap(1, means.length, means.clone()), ones);
    }

    /**
     * Returns a standardizer that subtracts the mean, zeroes constant columns, and optionally scales to unit variance.
     */
    Standardizer toStandardizer(boolean toUnitVariance) {
        Standardizer standardizer = toCenteringTransform();
        for (int column = 0; column < means.length; column++) {
            double standardDeviation = Math.sqrt(centeredSquares[column] / counts[column]);
            boolean varies = standardDeviation > RELATIVE_TOLERANCE * Math.max(1, Math.abs(means[column]));
            standardizer.scale().set(column, !varies ? 0 : toUnitVariance ? (float) (1 / standardDeviation) : 1);
        }
        return standardizer;
    }

    /**
     * Returns {@code sqrt(count) * (mean - pooled mean)}, whose outer product is this group's between-group scatter.
     */
    float computeWeightedDeviation(int column, Standardizer pooled) {
        return (float)
                (Math.sqrt(counts[column]) * (means[column] - pooled.mean().get(column)));
    }

    private void merge(int column, double otherCount, double otherMean, double otherSquares) {
        double meanDifference = otherMean - means[column];
        double otherFraction = otherCount / (counts[column] + otherCount);
        centeredSquares[column] +=
                Math.max(0, otherSquares) + meanDifference * meanDifference * counts[column] * otherFraction;
        means[column] += meanDifference * otherFraction;
        counts[column] += otherCount;
    }
}
