package dev.polyview.engine.descriptor;

import dev.polyview.engine.math.ElementwiseKernel;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * A matrix with one row per frame and one column per feature. Each value is the sum of a double-precision column origin
 * and a single-precision offset, which preserves small variations of large values, such as 1e7 ± 1.
 *
 * @param offsets {@code frameCount x featureCount} differences from the origin
 * @param origin {@code 1 x featureCount}; a column whose values are all missing has a NaN origin and zero offsets
 */
public record FeatureMatrix(FMatrixRMaj offsets, DMatrixRMaj origin) {
    /** Wraps {@code values}, without copying, with an origin of zero. */
    public static FeatureMatrix ofValues(FMatrixRMaj values) {
        return new FeatureMatrix(values, new DMatrixRMaj(1, values.numCols));
    }

    public int frameCount() {
        return offsets.numRows;
    }

    public int featureCount() {
        return offsets.numCols;
    }

    /** Returns whether all frames are identical, as they are from a frozen camera or a failed sensor. */
    public boolean isConstant() {
        for (int i = featureCount(); i < offsets.getNumElements(); i++) {
            if (offsets.data[i] != offsets.data[i - featureCount()]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the mean of each column of {@code offsets}. */
    public float[] computeMeanOffsets() {
        float[] mean = new float[featureCount()];
        for (int row = 0; row < frameCount(); row++) {
            ElementwiseKernel.addScaled(offsets.data, row * featureCount(), 1f / frameCount(), mean, 0, featureCount());
        }
        return mean;
    }

    /** Returns a matrix whose column {@code i} is column {@code sourceColumns[i]}, or missing for {@link FeatureSchema#ABSENT}. */
    public FeatureMatrix selectColumns(int[] sourceColumns) {
        int unmovedCount = 0;
        while (unmovedCount < sourceColumns.length && sourceColumns[unmovedCount] == unmovedCount) {
            unmovedCount++;
        }
        if (unmovedCount == sourceColumns.length && unmovedCount == featureCount()) {
            return this;
        }
        FeatureMatrix result = ofValues(new FMatrixRMaj(frameCount(), sourceColumns.length));
        for (int column = 0; column < sourceColumns.length; column++) {
            boolean isAbsent = sourceColumns[column] == FeatureSchema.ABSENT;
            result.origin.set(column, isAbsent ? Double.NaN : origin.get(sourceColumns[column]));
            for (int row = 0; !isAbsent && row < frameCount(); row++) {
                result.offsets.set(row, column, offsets.get(row, sourceColumns[column]));
            }
        }
        return result;
    }
}
