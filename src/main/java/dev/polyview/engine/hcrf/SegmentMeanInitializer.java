package dev.polyview.engine.hcrf;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.List;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Initialises an {@link Hcrf} from the training data. Each label's sequences are divided into equal temporal segments,
 * with one hidden state for each label and segment. A state's emission weights are proportional to the centred mean
 * frame of its segment, and its label's state weight for it is 1. Gaussian noise is added to all weights.
 */
final class SegmentMeanInitializer {
    /**
     * With shared states, a frame costs {@code labelCount * stateCount^2} operations, so the segment count is reduced,
     * to a minimum of 1, to stay within this total state count.
     */
    private static final int PREFERRED_MAX_STATES = 127;

    private static final float EMISSION_NORM = 0.5f;
    private static final float NOISE_STANDARD_DEVIATION = 0.01f;

    private SegmentMeanInitializer() {}

    static Hcrf createInitialModel(List<HcrfExample> examples, int labelCount, HcrfSettings settings, Random random) {
        Integer privateStateCount = settings.privateStateCount();
        int segmentCount = privateStateCount != null
                ? privateStateCount
                : Math.clamp(PREFERRED_MAX_STATES / labelCount, 1, requireNonNull(settings.statesPerLabel()));
        int stateCount = labelCount * segmentCount;
        FMatrixRMaj means = computeSegmentMeans(examples, labelCount, segmentCount);
        int featureCount = means.numCols;
        Hcrf model = Hcrf.createRandom(
                featureCount,
                labelCount,
                privateStateCount == null ? stateCount : privateStateCount,
                privateStateCount == null,
                NOISE_STANDARD_DEVIATION,
                settings.inverseTemperature(),
                random);

        FMatrixRMaj sumOfMeans = CommonOps_FDRM.sumCols(means, null);
        for (int state = 0; state < stateCount; state++) {
            ElementwiseKernel.addScaled(
                    sumOfMeans.data, 0, -1f / stateCount, means.data, state * featureCount, featureCount);
            double norm = Math.sqrt(ElementwiseKernel.sumSquares(means.data, state * featureCount, featureCount));
            for (int feature = 0; feature < featureCount && norm > 0; feature++) {
                model.emissionWeights().add(feature, state, (float) (EMISSION_NORM * means.get(state, feature) / norm));
            }
            model.stateWeights().add(state / segmentCount, state % model.stateWeights().numCols, 1);
        }
        return model;
    }

    /**
     * Returns the mean frame of each label and segment, in row {@code label * segmentCount + segment}. All sequences
     * have equal weight.
     */
    private static FMatrixRMaj computeSegmentMeans(List<HcrfExample> examples, int labelCount, int segmentCount) {
        int featureCount = examples.getFirst().frames().numCols;
        int[] exampleCounts = new int[labelCount];
        examples.forEach(example -> exampleCounts[example.labelIndex()]++);
        FMatrixRMaj means = new FMatrixRMaj(labelCount * segmentCount, featureCount);
        for (HcrfExample example : examples) {
            int frameCount = example.frames().numRows;
            for (int segment = 0; segment < segmentCount; segment++) {
                int startFrame = segment * frameCount / segmentCount;
                int endFrame = Math.max(startFrame + 1, (segment + 1) * frameCount / segmentCount);
                float frameWeight = 1f / (endFrame - startFrame) / exampleCounts[example.labelIndex()];
                int meanOffset = (example.labelIndex() * segmentCount + segment) * featureCount;
                for (int frame = startFrame; frame < endFrame; frame++) {
                    ElementwiseKernel.addScaled(
                            example.frames().data,
                            frame * featureCount,
                            frameWeight,
                            means.data,
                            meanOffset,
                            featureCount);
                }
            }
        }
        return means;
    }
}
