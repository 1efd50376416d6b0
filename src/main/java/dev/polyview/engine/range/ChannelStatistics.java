package dev.polyview.engine.range;

import dev.polyview.engine.descriptor.FeatureMatrix;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * Computes the statistics of clips, as a matrix with a row for each clip and {@link #COUNT} columns for each channel.
 * They are NaN for a channel that is missing or constant in the clip, because that is no evidence of its unit.
 */
final class ChannelStatistics {
    /** The logarithm of the root mean square (RMS) of the norm. */
    static final int LOG_MAGNITUDE = 0;

    /** The logarithm of the standard deviation divided by the RMS. It does not depend on the unit. */
    static final int LOG_VARIATION = 1;

    /** The variance of the norm divided by the total variance. It is near 0 for a vector that only rotates. */
    static final int RADIAL_FRACTION = 2;

    /** The first of the three components of the mean's unit vector. They are NaN if the mean is small. */
    static final int DIRECTION = 3;

    static final int COUNT = 6;

    /** The minimum ratio of the mean's norm to the RMS at which a clip has a direction. */
    private static final double MIN_RELATIVE_MEAN = 0.5;

    private ChannelStatistics() {}

    /** The leading columns of each clip must be the raw values, as they are in every table descriptor. */
    static FMatrixRMaj compute(List<FeatureMatrix> clips, List<List<Integer>> columnsByChannel) {
        FMatrixRMaj statistics = new FMatrixRMaj(clips.size(), COUNT * columnsByChannel.size());
        statistics.fill(Float.NaN);
        for (int row = 0; row < clips.size(); row++) {
            for (int channel = 0; channel < columnsByChannel.size(); channel++) {
                writeStatistics(
                        clips.get(row),
                        columnsByChannel.get(channel),
                        statistics.data,
                        statistics.getIndex(row, COUNT * channel));
            }
        }
        return statistics;
    }

    static double get(FMatrixRMaj statistics, int row, int channel, int statistic) {
        return statistics.get(row, COUNT * channel + statistic);
    }

    private static void writeStatistics(FeatureMatrix clip, List<Integer> columns, float[] output, int offset) {
        int frameCount = clip.frameCount();
        double[] mean = new double[columns.size()];
        double[] squaredNorms = new double[frameCount];
        double variance = 0;
        for (int axis = 0; axis < mean.length; axis++) {
            int column = columns.get(axis);
            double firstValue = clip.origin().get(0, column) + clip.offsets().get(0, column);
            double sum = 0;
            double squaredSum = 0;
            for (int frame = 0; frame < frameCount; frame++) {
                double value = clip.origin().get(0, column) + clip.offsets().get(frame, column);
                squaredNorms[frame] += value * value;
                sum += value - firstValue;
                squaredSum += (value - firstValue) * (value - firstValue);
            }
            mean[axis] = firstValue + sum / frameCount;
            variance += (squaredSum - sum * sum / frameCount) / frameCount;
        }
        if (Double.isNaN(variance) || variance <= 0) {
            return;
        }
        double meanNorm = 0;
        double meanSquare = 0;
        for (double squaredNorm : squaredNorms) {
            meanNorm += Math.sqrt(squaredNorm) / frameCount;
            meanSquare += squaredNorm / frameCount;
        }
        output[offset + LOG_MAGNITUDE] = (float) (StrictMath.log(meanSquare) / 2);
        output[offset + LOG_VARIATION] = (float) (StrictMath.log(variance / meanSquare) / 2);
        output[offset + RADIAL_FRACTION] = (float) ((meanSquare - meanNorm * meanNorm) / variance);
        double normOfMean = Math.sqrt(Math.max(0, meanSquare - variance));
        if (normOfMean >= MIN_RELATIVE_MEAN * Math.sqrt(meanSquare)) {
            for (int axis = 0; axis < mean.length; axis++) {
                output[offset + DIRECTION + axis] = (float) (mean[axis] / normOfMean);
            }
        }
    }
}
