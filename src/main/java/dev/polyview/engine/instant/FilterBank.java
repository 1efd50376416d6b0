package dev.polyview.engine.instant;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.List;
import java.util.function.Function;

/**
 * Causal band-pass filters: the differences within a cascade of exponential averages. The channels are each signal, the
 * signed root and the energy's fourth root of each band, and the signed root of its distance from each slow average.
 */
final class FilterBank {
    private static final double MIN_ENERGY_SECONDS = 0.1;
    private static final double MAX_ENERGY_SECONDS = 0.3;

    private final int signalCount;
    private final List<ExponentialAverage> cascade;
    private final List<ExponentialAverage> energies;
    private final List<ExponentialAverage> slowAverages;
    private final float[] squares;

    /** The time constants are in ascending order. */
    FilterBank(int signalCount, double frameRate, List<Double> bandSeconds, List<Double> slowSeconds) {
        this.signalCount = signalCount;
        Function<Double, ExponentialAverage> createAverage =
                seconds -> new ExponentialAverage(signalCount, seconds * frameRate);
        cascade = bandSeconds.stream().map(createAverage).toList();
        energies = bandSeconds.stream()
                .map(seconds -> Math.clamp(2 * seconds, MIN_ENERGY_SECONDS, MAX_ENERGY_SECONDS))
                .map(createAverage)
                .toList();
        slowAverages = slowSeconds.stream().map(createAverage).toList();
        squares = new float[signalCount];
    }

    /** The energies are the last channels. */
    int energyChannelCount() {
        return cascade.size() * signalCount;
    }

    int channelCount() {
        return signalCount * (1 + 2 * cascade.size() + slowAverages.size());
    }

    /** Writes the channels of the next frame to {@code channels} at {@code offset}, and returns the slowest band's power. */
    double filter(float[] signals, float[] channels, int offset) {
        System.arraycopy(signals, 0, channels, offset, signalCount);
        int bandOffset = offset + signalCount;
        int energyOffset = offset + channelCount() - energyChannelCount();
        float[] input = signals;
        for (int band = 0; band < cascade.size(); band++, bandOffset += signalCount) {
            float[] smoothed = cascade.get(band).update(input);
            subtract(input, smoothed, channels, bandOffset);
            for (int signal = 0; signal < signalCount; signal++) {
                squares[signal] = channels[bandOffset + signal] * channels[bandOffset + signal];
            }
            ElementwiseKernel.computeSquareRoots(
                    energies.get(band).update(squares), channels, energyOffset + band * signalCount);
            input = smoothed;
        }
        double power = ElementwiseKernel.sumSquares(channels, bandOffset - signalCount, signalCount);
        for (ExponentialAverage average : slowAverages) {
            subtract(input, average.update(input), channels, bandOffset);
            bandOffset += signalCount;
        }
        ElementwiseKernel.applySignedSquareRoot(channels, offset + signalCount, channelCount() - signalCount);
        return power;
    }

    static void subtract(float[] minuend, float[] subtrahend, float[] target, int offset) {
        for (int i = 0; i < subtrahend.length; i++) {
            target[offset + i] = minuend[i] - subtrahend[i];
        }
    }
}
