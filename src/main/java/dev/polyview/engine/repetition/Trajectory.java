package dev.polyview.engine.repetition;

import dev.polyview.engine.math.Indices;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.ejml.data.FMatrixRMaj;

/**
 * A band-passed signal, resampled at equal steps of arc length. Each cycle has about the same number of points whatever
 * its tempo, and a pause has none.
 */
final class Trajectory {
    private static final double AMPLITUDE_QUANTILE = 0.9;

    // A clip that is mostly at rest takes its squared amplitude from this fraction of a higher quantile.
    private static final double PEAK_WEIGHT = 0.4;
    private static final double PEAK_QUANTILE = 0.98;

    private static final double MIN_AMPLITUDE = 1e-6;
    private static final double STEP_LENGTH = 0.2;

    /** A norm {@code r} becomes {@code r sqrt((1 + c) / (1 + c r^2))}, which bounds a jolt and evens out the cycles. */
    private static final double COMPRESSION = 0.3;

    /** The fraction of the largest squared distance from the first point at which the movement is active. */
    private static final double ACTIVE_FRACTION = 0.25;

    /** The scale of the {@link BandPassFilter}. */
    final int scale;

    /** A high quantile of the filtered signal's norm. */
    final double amplitude;

    /** Shape [points, components], in units of the amplitude. */
    final FMatrixRMaj points;

    /** The fractional frame index of each point. */
    final double[] frames;

    /** The frames from the first to the last point that is far from the start, which omits a noisy rest at either end. */
    final double activeFrameCount;

    Trajectory(BandPassFilter filter, int scale) {
        this.scale = scale;
        FMatrixRMaj signal = filter.filter(scale);
        amplitude = normalize(signal);
        int width = signal.numCols;
        points = FMatrixRMaj.wrap(1, width, signal.data.clone());
        DoubleStream.Builder pointFrames = DoubleStream.builder().add(0);
        double position = 0;
        for (int row = 1; row < signal.numRows; ) {
            double squaredDistance = computeSquaredDistance(signal, row, points, points.numRows - 1);
            if (squaredDistance < STEP_LENGTH * STEP_LENGTH) {
                row++;
                continue;
            }
            if (++points.numRows * width > points.data.length) {
                points.data = Arrays.copyOf(points.data, 2 * points.data.length);
            }
            float fraction = (float) (STEP_LENGTH / Math.sqrt(squaredDistance));
            for (int column = 0; column < width; column++) {
                float previous = points.unsafe_get(points.numRows - 2, column);
                points.unsafe_set(
                        points.numRows - 1, column, previous + fraction * (signal.unsafe_get(row, column) - previous));
            }
            position = Math.max(row - 1, position + fraction * (row - position));
            pointFrames.add(filter.toFrame(position, scale));
        }
        frames = pointFrames.build().toArray();
        activeFrameCount = computeActiveFrameCount(points, frames);
    }

    static float computeSquaredDistance(FMatrixRMaj first, int firstRow, FMatrixRMaj second, int secondRow) {
        float sum = 0;
        for (int column = 0; column < first.numCols; column++) {
            float difference = first.unsafe_get(firstRow, column) - second.unsafe_get(secondRow, column);
            sum += difference * difference;
        }
        return sum;
    }

    private static double computeActiveFrameCount(FMatrixRMaj points, double[] frames) {
        double[] distances = new double[frames.length];
        Arrays.setAll(distances, row -> computeSquaredDistance(points, 0, points, row));
        double threshold = ACTIVE_FRACTION * distances[Indices.argMax(distances)];
        int first = 0;
        int last = frames.length - 1;
        while (distances[first] < threshold) {
            first++;
        }
        while (distances[last] < threshold) {
            last--;
        }
        return frames[last] - frames[first];
    }

    /** Divides the rows by the amplitude, compresses them, and returns the amplitude. */
    private static double normalize(FMatrixRMaj signal) {
        FMatrixRMaj origin = new FMatrixRMaj(1, signal.numCols);
        double[] squaredNorms = new double[signal.numRows];
        Arrays.setAll(squaredNorms, row -> computeSquaredDistance(signal, row, origin, 0));
        double[] sorted = Arrays.stream(squaredNorms).sorted().toArray();
        double squaredAmplitude = Math.max(
                sorted[(int) (AMPLITUDE_QUANTILE * sorted.length)],
                PEAK_WEIGHT * sorted[(int) (PEAK_QUANTILE * sorted.length)]);
        double amplitude = Math.max(MIN_AMPLITUDE, Math.sqrt(squaredAmplitude));
        for (int row = 0; row < signal.numRows; row++) {
            float factor =
                    (float) Math.sqrt((1 + COMPRESSION) / (amplitude * amplitude + COMPRESSION * squaredNorms[row]));
            for (int index = row * signal.numCols; index < (row + 1) * signal.numCols; index++) {
                signal.data[index] *= factor;
            }
        }
        return amplitude;
    }
}
