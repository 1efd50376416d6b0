package dev.polyview.engine.signal;

/** The sums of a signal over any window in constant time. The first and last values are replicated beyond the ends. */
final class PrefixSums {
    private final double[] sums;
    private final int padding;

    /** Windows may extend by {@code padding} frames beyond each end. */
    PrefixSums(int frameCount, int padding) {
        sums = new double[frameCount + 2 * padding + 1];
        this.padding = padding;
    }

    /** Returns the moving average over {@code 2 * radius + 1} frames. */
    static float[] smooth(float[] signal, int radius) {
        PrefixSums prefixSums = new PrefixSums(signal.length, radius);
        prefixSums.accumulate(signal);
        float[] means = new float[signal.length];
        for (int frame = 0; frame < means.length; frame++) {
            means[frame] = (float) prefixSums.sumWindow(frame, radius) / (2 * radius + 1);
        }
        return means;
    }

    void accumulate(float[] signal) {
        for (int i = 1; i <= padding; i++) {
            sums[i] = (double) i * signal[0];
        }
        double sum = sums[padding];
        for (int frame = 0; frame < signal.length; frame++) {
            sum += signal[frame];
            sums[padding + frame + 1] = sum;
        }
        for (int i = 1; i <= padding; i++) {
            sums[padding + signal.length + i] = sum + (double) i * signal[signal.length - 1];
        }
    }

    double sumWindow(int centerFrame, int radius) {
        return sums[padding + centerFrame + radius + 1] - sums[padding + centerFrame - radius];
    }
}
