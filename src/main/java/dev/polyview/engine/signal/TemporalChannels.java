package dev.polyview.engine.signal;

import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Indices;
import java.util.Arrays;
import java.util.List;

/**
 * Computes the channels of the signals of one clip at evenly spaced frames: the value, the centred value, the
 * standardised value and the acceleration, and then the velocity and the motion energy for each lag. The last three
 * kinds are compressed by a signed square root. An energy covers at least the interval between two samples, so every
 * frame contributes. Instances are not thread-safe.
 */
final class TemporalChannels {
    private static final int FIXED_CHANNEL_COUNT = 4;

    private final List<Integer> lags;
    private final int minEnergyRadius;
    private final int[] sampledFrames;
    private final PrefixSums valueSums;
    private final PrefixSums energySums;
    private final float[] centered;
    private final float[] velocities;
    private final float[] squaredVelocities;

    TemporalChannels(List<Integer> lags, int minEnergyRadius, int frameCount, int sampleCount) {
        this.lags = lags;
        this.minEnergyRadius = Math.max(minEnergyRadius, frameCount / sampleCount / 2);
        sampledFrames = new int[sampleCount];
        Arrays.setAll(sampledFrames, sample -> Indices.computeBinCenter(sample, sampleCount, frameCount));
        valueSums = new PrefixSums(frameCount, 3 * lags.getLast());
        energySums = new PrefixSums(frameCount, Math.max(this.minEnergyRadius, 2 * lags.getLast()));
        centered = new float[frameCount];
        velocities = new float[frameCount];
        squaredVelocities = new float[frameCount];
    }

    static int countChannels(List<Integer> lags) {
        return FIXED_CHANNEL_COUNT + 2 * lags.size();
    }

    /** Writes channel {@code i} of signal {@code j} to {@code output}, starting at {@code offset + (i * signalCount + j) * stride}. */
    void write(List<float[]> signals, float[] output, int offset, int stride) {
        int blockStride = signals.size() * stride;
        for (int signal = 0; signal < signals.size(); signal++) {
            writeUncompressed(signals.get(signal), output, offset + signal * stride, blockStride);
        }
        int blockLength = blockStride - stride + sampledFrames.length;
        for (int channel = FIXED_CHANNEL_COUNT - 1; channel < countChannels(lags); channel++) {
            ElementwiseKernel.applySignedSquareRoot(output, offset + channel * blockStride, blockLength);
        }
        // An energy's first root has only given the root mean square.
        for (int channel = FIXED_CHANNEL_COUNT + 1; channel < countChannels(lags); channel += 2) {
            ElementwiseKernel.applySignedSquareRoot(output, offset + channel * blockStride, blockLength);
        }
    }

    private void writeUncompressed(float[] signal, float[] output, int offset, int stride) {
        double sum = 0;
        double sumOfSquares = 0;
        for (float value : signal) {
            double difference = value - signal[0];
            sum += difference;
            sumOfSquares += difference * difference;
        }
        float mean = signal[0] + (float) (sum / signal.length);
        double variance = (sumOfSquares - sum * sum / signal.length) / signal.length;
        float inverseDeviation = variance > 0 ? (float) (1 / Math.sqrt(variance)) : 0;
        for (int frame = 0; frame < signal.length; frame++) {
            centered[frame] = signal[frame] - mean;
        }
        valueSums.accumulate(centered);
        int shortLag = lags.getFirst();
        for (int sample = 0; sample < sampledFrames.length; sample++) {
            int frame = sampledFrames[sample];
            output[offset + sample] = signal[frame];
            output[offset + stride + sample] = centered[frame];
            output[offset + 2 * stride + sample] = centered[frame] * inverseDeviation;
            output[offset + 3 * stride + sample] = (float) (valueSums.sumWindow(frame + 2 * shortLag, shortLag)
                    - 2 * valueSums.sumWindow(frame, shortLag)
                    + valueSums.sumWindow(frame - 2 * shortLag, shortLag));
        }
        for (int scale = 0; scale < lags.size(); scale++) {
            int velocityOffset = offset + (FIXED_CHANNEL_COUNT + 2 * scale) * stride;
            writeScale(lags.get(scale), output, velocityOffset, velocityOffset + stride);
        }
    }

    private void writeScale(int lag, float[] output, int velocityOffset, int energyOffset) {
        int smoothingRadius = lag / 2;
        for (int frame = 0; frame < velocities.length; frame++) {
            float velocity = (float) (valueSums.sumWindow(frame + lag, smoothingRadius)
                    - valueSums.sumWindow(frame - lag, smoothingRadius));
            velocities[frame] = velocity;
            squaredVelocities[frame] = velocity * velocity;
        }
        energySums.accumulate(squaredVelocities);
        int energyRadius = Math.max(minEnergyRadius, 2 * lag);
        float energyScale = 1f / (2 * energyRadius + 1);
        for (int sample = 0; sample < sampledFrames.length; sample++) {
            output[velocityOffset + sample] = velocities[sampledFrames[sample]];
            output[energyOffset + sample] =
                    energyScale * (float) energySums.sumWindow(sampledFrames[sample], energyRadius);
        }
    }
}
