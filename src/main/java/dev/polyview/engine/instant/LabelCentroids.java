package dev.polyview.engine.instant;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.List;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Each label's mean of the features of the central window. A regression extrapolates to confident scores far from its
 * training data, so the distance to these detects novel actions that its residual does not.
 *
 * @param scales shape [1, units]; they give the features a total variance of about 1
 * @param centroids shape [labels, units], of the scaled features
 */
public record LabelCentroids(
        @JsonProperty("scales") FMatrixRMaj scales,
        @JsonProperty("centroids") FMatrixRMaj centroids) {
    /** The fraction of the mean variance that is added to each feature's. */
    private static final float VARIANCE_SHRINKAGE = 0.2f;

    static LabelCentroids fit(List<float[]> rows, List<Integer> labels, int labelCount, int unitCount) {
        int offset = InstantEncoder.CENTER_WINDOW_INDEX * unitCount;
        int[] counts = new int[labelCount];
        labels.forEach(label -> counts[label]++);
        FMatrixRMaj centroids = new FMatrixRMaj(labelCount, unitCount);
        float[] mean = new float[unitCount];
        for (int i = 0; i < rows.size(); i++) {
            int label = labels.get(i);
            ElementwiseKernel.addScaled(
                    rows.get(i), offset, 1f / counts[label], centroids.data, label * unitCount, unitCount);
            ElementwiseKernel.addScaled(rows.get(i), offset, 1f / rows.size(), mean, 0, unitCount);
        }
        FMatrixRMaj scales = new FMatrixRMaj(1, unitCount);
        rows.forEach(row -> ElementwiseKernel.addSquaredDifferences(row, offset, mean, 0, scales.data));
        float floor = Math.max(1e-6f, VARIANCE_SHRINKAGE * CommonOps_FDRM.elementSum(scales) / unitCount);
        for (int unit = 0; unit < unitCount; unit++) {
            scales.data[unit] = (float) Math.sqrt(rows.size() / (unitCount * (scales.data[unit] + floor)));
        }
        CommonOps_FDRM.multCols(centroids, scales.data);
        return new LabelCentroids(scales, centroids);
    }

    /** Returns the squared distance from an instant's features to each centroid. */
    double[] computeDistances(float[] features) {
        int unitCount = scales.numCols;
        float[] scaled = new float[unitCount];
        ElementwiseKernel.shiftAndScale(
                features, InstantEncoder.CENTER_WINDOW_INDEX * unitCount, new float[unitCount], scales.data, scaled, 0);
        float[] differences = new float[unitCount];
        double[] distances = new double[centroids.numRows];
        for (int label = 0; label < distances.length; label++) {
            System.arraycopy(scaled, 0, differences, 0, unitCount);
            ElementwiseKernel.addScaled(centroids.data, label * unitCount, -1, differences, 0, unitCount);
            distances[label] = ElementwiseKernel.sumSquares(differences, 0, unitCount);
        }
        return distances;
    }
}
