package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.jspecify.annotations.Nullable;

/**
 * One view's linear classifier on the random features of a whole clip, with its held-out performance.
 *
 * @param viewIndex the index in the input schema
 * @param termNormalizer null if the random features are used as they are
 * @param weights shape [labels, features + 1], with the intercept in the last column
 * @param heldOutMargin the mean held-out score of the true label, minus {@code 1 / labelCount}
 * @param inverseTemperature multiplies this view's scores to give logits
 * @param heldOutScores shape [calibration sequences, labels]; NaN where the sequence lacks this view
 */
public record ViewClassifier(
        @JsonProperty("viewIndex") int viewIndex,
        @JsonProperty("featureMap") RandomFeatureMap featureMap,
        @JsonProperty("termNormalizer") @Nullable TermNormalizer termNormalizer,
        @JsonProperty("weights") FMatrixRMaj weights,
        @JsonProperty("anomalyDetector") ViewAnomalyDetector anomalyDetector,
        @JsonProperty("heldOutMargin") double heldOutMargin,
        @JsonProperty("inverseTemperature") double inverseTemperature,
        @JsonProperty("heldOutScores") FMatrixRMaj heldOutScores) {
    private static final double MIN_MARGIN = 1e-3;

    /**
     * One view's output for a clip.
     *
     * @param scores ideally the true label's one-hot vector
     * @param jointScores the view's contribution to the {@link JointTerm}; empty if there is none
     */
    @SuppressWarnings("ArrayRecordComponent")
    record ViewScores(ViewClassifier classifier, double[] scores, double[] jointScores, double inlierScore) {}

    /** Stores the held-out scores of every {@code stride}th training sequence for calibration. */
    static ViewClassifier of(
            RandomFeatureMap featureMap,
            @Nullable TermNormalizer termNormalizer,
            ViewClassifierTrainer.RidgeFit ridgeFit,
            ViewAnomalyDetector anomalyDetector,
            List<ViewExample> examples,
            int sequenceCount,
            int stride,
            EnsembleSettings settings) {
        int labelCount = ridgeFit.weights().numRows;
        FMatrixRMaj storedScores = new FMatrixRMaj(Math.ceilDiv(sequenceCount, stride), labelCount);
        Arrays.fill(storedScores.data, Float.NaN);
        List<double[]> scores = new ArrayList<>();
        double meanTrueLabelScore = 0;
        for (ViewExample example : examples) {
            int clipIndex = scores.size();
            scores.add(copyRow(ridgeFit.heldOutScores(), clipIndex));
            meanTrueLabelScore += ridgeFit.heldOutScores().get(clipIndex, example.label()) / examples.size();
            if (example.sequenceIndex() % stride == 0) {
                CommonOps_FDRM.extract(
                        ridgeFit.heldOutScores(),
                        clipIndex,
                        clipIndex + 1,
                        0,
                        labelCount,
                        storedScores,
                        example.sequenceIndex() / stride,
                        0);
            }
        }
        return new ViewClassifier(
                examples.getFirst().viewIndex(),
                featureMap,
                termNormalizer,
                ridgeFit.weights(),
                anomalyDetector,
                Math.max(MIN_MARGIN, meanTrueLabelScore - 1.0 / labelCount),
                ScoreCalibration.fitInverseTemperature(
                        scores, examples.stream().map(ViewExample::label).toList(), settings),
                storedScores);
    }

    List<ViewScores> scoreClips(
            List<ViewDescriptors> clips,
            @Nullable FMatrixRMaj jointWeights,
            EnsembleSettings settings,
            TaskContext context) {
        FMatrixRMaj features = featureMap.transform(clips, /* rotations= */ List.of(), context);
        if (termNormalizer != null) {
            termNormalizer.normalize(features);
        }
        return context.map(
                clips.size(),
                clipIndex -> new ViewScores(
                        this,
                        computeScores(weights, features, clipIndex),
                        jointWeights == null ? new double[0] : computeScores(jointWeights, features, clipIndex),
                        anomalyDetector.computeInlierScore(clips.get(clipIndex).features(), settings)));
    }

    Optional<ViewScores> getHeldOutScores(int calibrationIndex) {
        return Float.isNaN(heldOutScores.get(calibrationIndex, 0))
                ? Optional.empty()
                : Optional.of(new ViewScores(this, copyRow(heldOutScores, calibrationIndex), new double[0], 1));
    }

    /** OpenBLAS is avoided, because its rounding would depend on how many clips are scored together. */
    private static double[] computeScores(FMatrixRMaj weights, FMatrixRMaj features, int clipIndex) {
        int featureCount = features.numCols;
        double[] scores = new double[weights.numRows];
        Arrays.setAll(
                scores,
                label -> weights.get(label, featureCount)
                        + ElementwiseKernel.dot(
                                weights.data,
                                label * weights.numCols,
                                features.data,
                                clipIndex * featureCount,
                                featureCount));
        return scores;
    }

    public static double[] copyRow(FMatrixRMaj matrix, int row) {
        return IntStream.range(0, matrix.numCols)
                .mapToDouble(column -> matrix.get(row, column))
                .toArray();
    }
}
