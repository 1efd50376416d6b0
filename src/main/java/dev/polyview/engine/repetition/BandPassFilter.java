package dev.polyview.engine.repetition;

import org.ejml.data.FMatrixRMaj;

/**
 * Finds the time scale at which a signal varies most, and removes the noise below it and the drift above it. A scale is a
 * window length in frames: 0.44 periods for a sinusoid.
 */
final class BandPassFilter {
    static final int MIN_SCALE = 2;

    private static final double SCALE_RATIO = 1.3;

    /** Variances are divided by this power of the scale, because that of a random walk grows with it. */
    private static final double SCALE_EXPONENT = 0.1;

    private static final double SCALE_PRIOR_LOG_SIGMA = 1;
    private static final double LOW_PASS_SCALES = 0.35;
    private static final double HIGH_PASS_SCALES = 10;
    private static final double SAMPLES_PER_SCALE = 6;

    private final int frameCount;
    private final int width;

    /** Row {@code t} holds the sums of the frames before {@code t}. */
    private final double[] prefixSums;

    BandPassFilter(FMatrixRMaj signal) {
        frameCount = signal.numRows;
        width = signal.numCols;
        prefixSums = new double[(frameCount + 1) * width];
        for (int index = 0; index < frameCount * width; index++) {
            prefixSums[index + width] = prefixSums[index] + signal.data[index];
        }
    }

    /**
     * Returns the scale up to {@code maxScale} with the largest Hadamard variance in excess of white noise.
     *
     * @param expectedScale the median of a log-normal prior, or 0 for none
     */
    int findScale(double expectedScale, int maxScale) {
        int bestScale = MIN_SCALE;
        double bestScore = 0;
        double noiseVariance = computeHadamardVariance(1);
        for (int scale = MIN_SCALE;
                scale <= Math.min(maxScale, frameCount / 3);
                scale = (int) Math.max(scale + 1, SCALE_RATIO * scale)) {
            double deviation = expectedScale > 0 ? Math.log(scale / expectedScale) / SCALE_PRIOR_LOG_SIGMA : 0;
            double score = (computeHadamardVariance(scale) - noiseVariance / scale)
                    * Math.exp(-SCALE_EXPONENT * Math.log(scale) - deviation * deviation / 2);
            if (score > bestScore) {
                bestScore = score;
                bestScale = scale;
            }
        }
        return bestScale;
    }

    /** Returns the frame index of a row, which may be fractional, of the result of {@link #filter}. */
    double toFrame(double row, int scale) {
        return Math.min(row * selectStride(scale), frameCount - 1);
    }

    /** Returns the filtered and decimated signal, which includes the first and the last frame. */
    FMatrixRMaj filter(int scale) {
        int stride = selectStride(scale);
        FMatrixRMaj filtered = new FMatrixRMaj(Math.ceilDiv(frameCount - 1, stride) + 1, width);
        int driftLength = (int) Math.min(frameCount, HIGH_PASS_SCALES * scale);
        // The mean of two nested windows approximates a triangular one.
        int[] radii = {(int) Math.round(LOW_PASS_SCALES * scale / 3), (int) Math.round(2 * LOW_PASS_SCALES * scale / 3)
        };
        for (int row = 0; row < filtered.numRows; row++) {
            int frame = Math.min(row * stride, frameCount - 1);
            for (int radius : radii) {
                addMean(Math.max(0, frame - radius), Math.min(frameCount, frame + radius + 1), 0.5, filtered, row);
            }
            int driftStart = Math.clamp(frame - driftLength / 2, 0, frameCount - driftLength);
            addMean(driftStart, driftStart + driftLength, -1, filtered, row);
        }
        return filtered;
    }

    private static int selectStride(int scale) {
        return (int) Math.max(1, scale / SAMPLES_PER_SCALE);
    }

    private void addMean(int startFrame, int endFrame, double weight, FMatrixRMaj target, int row) {
        double factor = weight / (endFrame - startFrame);
        for (int column = 0; column < width; column++) {
            target.data[row * width + column] += (float)
                    (factor * (prefixSums[endFrame * width + column] - prefixSums[startFrame * width + column]));
        }
    }

    /** Returns the mean squared second difference of the means of three adjacent windows, to which a trend adds nothing. */
    private double computeHadamardVariance(int scale) {
        int step = scale * width;
        double sum = 0;
        int count = 0;
        for (int frame = 0; frame + 3 * scale <= frameCount; frame += Math.max(1, scale / 2), count++) {
            for (int index = frame * width; index < (frame + 1) * width; index++) {
                double difference = prefixSums[index + 3 * step]
                        - 3 * (prefixSums[index + 2 * step] - prefixSums[index + step])
                        - prefixSums[index];
                sum += difference * difference;
            }
        }
        return sum / Math.max(1, count) / scale / scale;
    }
}
