package dev.polyview.engine.instant;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.math.ElementwiseKernel;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.MatrixFeatures_FDRM;
import org.jspecify.annotations.Nullable;

/**
 * Scores the instants of one view.
 *
 * @param weights shape [labels, features + 1], with the intercept in the last column
 * @param liveWeights the same for the live features
 * @param heldOutMargin the mean held-out score of the true label minus that of chance, which is the view's weight
 */
public record InstantClassifier(
        @JsonProperty("viewIndex") int viewIndex,
        @JsonProperty("units") FrameUnits units,
        @JsonProperty("weights") FMatrixRMaj weights,
        @JsonProperty("liveWeights") FMatrixRMaj liveWeights,
        @JsonProperty("centroids") LabelCentroids centroids,
        @JsonProperty("heldOutMargin") double heldOutMargin) {

    boolean matches(InputSchema.View view, StepGrid grid, int labelCount) {
        int unitCount = units.unitCount();
        int channelCount = FrameChannels.of(view, units.columnMeans(), grid.getFilterRate(view))
                .channelCount();
        return heldOutMargin > 0
                && units.meanMotion() > 0
                && unitCount > 0
                && unitCount <= InstantTrainer.MAX_UNIT_COUNT
                && units.columnMeans().numCols == view.usedFeatureCount()
                && hasShape(units.weights(), units.channelIndices().size() / unitCount, unitCount)
                && units.channelIndices().size() % unitCount == 0
                && units.channelIndices().stream().allMatch(channel -> channel >= 0 && channel < channelCount)
                && hasShape(units.thresholds(), 1, unitCount)
                && hasShape(weights, labelCount, InstantEncoder.WINDOW_COUNT * unitCount + 1)
                && hasShape(liveWeights, labelCount, InstantEncoder.LIVE_WINDOW_COUNT * unitCount + 1)
                && hasShape(centroids.scales(), 1, unitCount)
                && hasShape(centroids.centroids(), labelCount, unitCount);
    }

    private static boolean hasShape(FMatrixRMaj matrix, int rowCount, int columnCount) {
        return matrix.numRows == rowCount
                && matrix.numCols == columnCount
                && !MatrixFeatures_FDRM.hasUncountable(matrix);
    }

    /** Returns null if the view is absent in the instant. */
    @Nullable
    InstantScores score(InstantEncoder encoder, long instant, boolean isLive) {
        float[] features = encoder.computeFeatures(
                instant, isLive ? InstantEncoder.LIVE_WINDOW_COUNT : InstantEncoder.WINDOW_COUNT);
        if (features == null) {
            return null;
        }
        FMatrixRMaj matrix = isLive ? liveWeights : weights;
        double[] scores = new double[matrix.numRows];
        for (int label = 0; label < scores.length; label++) {
            scores[label] = matrix.get(label, features.length)
                    + ElementwiseKernel.dot(matrix.data, label * matrix.numCols, features, 0, features.length);
        }
        return new InstantScores(scores, centroids.computeDistances(features), heldOutMargin);
    }
}
