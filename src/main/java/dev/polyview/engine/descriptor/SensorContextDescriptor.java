package dev.polyview.engine.descriptor;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * A sensor descriptor with four column blocks: the values, the values centred on the clip's mean, the velocity (a
 * central difference), and the motion energy (the moving root mean square of the velocity).
 */
final class SensorContextDescriptor {
    /** The number of output features per input feature. */
    static final int OUTPUTS_PER_INPUT_FEATURE = 4;

    private static final double VELOCITY_WINDOW_SECONDS = 0.2;
    private static final double ENERGY_WINDOW_SECONDS = 0.36;

    private SensorContextDescriptor() {}

    static FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate) {
        FMatrixRMaj velocity = computeCentralDifferences(
                clip.offsets(), Math.max(1, MovingAverage.computeRadius(VELOCITY_WINDOW_SECONDS, frameRate)));
        FMatrixRMaj energy = computeMovingRms(velocity, MovingAverage.computeRadius(ENERGY_WINDOW_SECONDS, frameRate));
        return concatenateBlocks(clip, List.of(velocity, energy));
    }

    /** Returns {@code values[t + lagFrames] - values[t - lagFrames]} for each row t, with indices clamped. */
    static FMatrixRMaj computeCentralDifferences(FMatrixRMaj values, int lagFrames) {
        int width = values.numCols;
        FMatrixRMaj differences = values.createLike();
        for (int row = 0; row < values.numRows; row++) {
            System.arraycopy(
                    values.data,
                    Math.min(row + lagFrames, values.numRows - 1) * width,
                    differences.data,
                    row * width,
                    width);
            ElementwiseKernel.addScaled(
                    values.data, Math.max(row - lagFrames, 0) * width, -1, differences.data, row * width, width);
        }
        return differences;
    }

    /** Returns the root mean square of each column over a centred window of {@code 2 * radius + 1} frames. */
    static FMatrixRMaj computeMovingRms(FMatrixRMaj values, int radius) {
        FMatrixRMaj result =
                MovingAverage.smoothColumns(CommonOps_FDRM.elementMult(values, values, null), values.numCols, radius);
        for (int i = 0; i < result.getNumElements(); i++) {
            result.data[i] = (float) Math.sqrt(Math.max(0, result.data[i]));
        }
        return result;
    }

    /**
     * Concatenates the clip's values, its mean-centred values and {@code blocks} horizontally. Only the first block has
     * a non-zero origin, except that the NaN origin of a missing column is propagated to all blocks.
     */
    static FeatureMatrix concatenateBlocks(FeatureMatrix clip, List<FMatrixRMaj> blocks) {
        int width = clip.featureCount();
        float[] mean = clip.computeMeanOffsets();
        FMatrixRMaj result = new FMatrixRMaj(clip.frameCount(), (2 + blocks.size()) * width);
        CommonOps_FDRM.insert(clip.offsets(), result, 0, 0);
        CommonOps_FDRM.insert(clip.offsets(), result, 0, width);
        for (int row = 0; row < clip.frameCount(); row++) {
            ElementwiseKernel.addScaled(mean, 0, -1, result.data, row * result.numCols + width, width);
        }
        for (int blockIndex = 0; blockIndex < blocks.size(); blockIndex++) {
            CommonOps_FDRM.insert(blocks.get(blockIndex), result, 0, (2 + blockIndex) * width);
        }
        DMatrixRMaj origin = new DMatrixRMaj(1, result.numCols);
        for (int column = 0; column < origin.numCols; column++) {
            double inputOrigin = clip.origin().get(column % width);
            origin.set(column, column < width || Double.isNaN(inputOrigin) ? inputOrigin : 0);
        }
        return new FeatureMatrix(result, origin);
    }
}
