package dev.polyview.engine.ensemble;

import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.signal.SignalExpansion;
import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * The standardised features of one clip at evenly spaced frames, with a row for each feature. Each row replicates its
 * first and last value for {@code padding} frames, so that a tap with a lag needs no bounds check.
 */
final class ChannelBuffer {
    /** Makes the motion of a constant clip uniform. */
    private static final double MIN_MOTION = 1e-6;

    final float[] values;
    private final int frameCount;
    private final int padding;
    private final int stride;

    ChannelBuffer(int featureCount, int frameCount, int padding) {
        this.frameCount = frameCount;
        this.padding = padding;
        stride = frameCount + 2 * padding;
        values = new float[featureCount * stride];
    }

    /** Returns the index in {@link #values} of a feature's first frame. */
    int getOffset(int feature) {
        return feature * stride + padding;
    }

    void loadDescriptors(FeatureMatrix clip, Standardizer standardizer) {
        int featureCount = standardizer.featureCount();
        float[] shift = standardizer.computeShift(clip);
        float[] scaled = new float[featureCount];
        for (int frame = 0; frame < frameCount; frame++) {
            ElementwiseKernel.shiftAndScale(
                    clip.offsets().data,
                    Indices.computeBinCenter(frame, frameCount, clip.frameCount()) * featureCount,
                    shift,
                    standardizer.scale().data,
                    scaled,
                    0);
            for (int feature = 0; feature < featureCount; feature++) {
                values[feature * stride + padding + frame] = scaled[feature];
            }
        }
        for (int feature = 0; padding > 0 && feature < featureCount; feature++) {
            replicateEnds(getOffset(feature));
        }
    }

    /** A missing channel is treated as equal to its mean. */
    void loadSignals(
            FeatureMatrix signals,
            SignalExpansion expansion,
            @Nullable FMatrixRMaj rotation,
            Standardizer standardizer) {
        expansion.writeChannels(signals, rotation, frameCount, values, padding, stride);
        for (int feature = 0; feature < standardizer.featureCount(); feature++) {
            int offset = getOffset(feature);
            RandomFeatureKernel.standardize(
                    values,
                    offset,
                    frameCount,
                    (float) standardizer.mean().data[feature],
                    standardizer.scale().data[feature]);
            replicateEnds(offset);
        }
    }

    /** Returns each frame's fraction of the clip's total motion, which is the path length of the leading features. */
    double[] computeMotionFractions(int featureCount) {
        float[] squaredSteps = new float[frameCount - 1];
        for (int feature = 0; feature < featureCount; feature++) {
            ElementwiseKernel.addSquaredDifferences(
                    values, getOffset(feature) + 1, values, getOffset(feature), squaredSteps);
        }
        double[] fractions = new double[frameCount];
        double total = 0;
        for (int frame = 0; frame < frameCount; frame++) {
            fractions[frame] = MIN_MOTION + (frame == 0 ? 0 : Math.sqrt(squaredSteps[frame - 1]));
            total += fractions[frame];
        }
        for (int frame = 0; frame < frameCount; frame++) {
            fractions[frame] /= total;
        }
        return fractions;
    }

    private void replicateEnds(int offset) {
        Arrays.fill(values, offset - padding, offset, values[offset]);
        Arrays.fill(values, offset + frameCount, offset + frameCount + padding, values[offset + frameCount - 1]);
    }
}
