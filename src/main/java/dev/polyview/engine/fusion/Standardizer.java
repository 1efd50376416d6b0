package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.FeatureMatrix;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/** Maps a view's values to {@code (value - mean) * scale}. Both matrices have shape [1, features]. */
public record Standardizer(
        @JsonProperty("mean") DMatrixRMaj mean,
        @JsonProperty("scale") FMatrixRMaj scale) {
    /** Fits the mean of all partitions, zeroes constant columns, and optionally scales the others to unit variance. */
    public static Standardizer fit(List<ActorPartition> partitions, int viewIndex, boolean toUnitVariance) {
        ColumnMoments pooled =
                new ColumnMoments(partitions.getFirst().getMoments(viewIndex).featureCount());
        partitions.forEach(partition -> pooled.add(partition.getMoments(viewIndex)));
        return pooled.toStandardizer(toUnitVariance);
    }

    /** Fits the mean and the unit-variance scale of the frames of {@code clips}, and zeroes constant columns. */
    public static Standardizer fit(int featureCount, Stream<FeatureMatrix> clips) {
        ColumnMoments moments = new ColumnMoments(featureCount);
        clips.forEach(moments::add);
        return moments.toStandardizer(/* toUnitVariance= */ true);
    }

    public static Standardizer createIdentity(int featureCount) {
        return new ColumnMoments(featureCount).toCenteringTransform();
    }

    public int featureCount() {
        return mean.numCols;
    }

    public int countVaryingColumns() {
        return (int) IntStream.range(0, featureCount())
                .filter(column -> scale.get(column) != 0)
                .count();
    }

    /** Returns the shift that centres the frames' offsets. A column without values is treated as equal to the mean. */
    public float[] computeShift(FeatureMatrix frames) {
        float[] shift = new float[featureCount()];
        for (int column = 0; column < shift.length; column++) {
            shift[column] = computeShift(frames, column);
        }
        return shift;
    }

    public float standardize(FeatureMatrix frames, int row, int column) {
        return (frames.offsets().get(row, column) + computeShift(frames, column)) * scale.get(column);
    }

    private float computeShift(FeatureMatrix frames, int column) {
        double origin = frames.origin().data[column];
        return Double.isNaN(origin) ? 0 : (float) (origin - mean.data[column]);
    }
}
