package dev.polyview.testsupport;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The timing of a generated set of repetitions.
 *
 * @param phases the fractional number of repetitions that are complete in each frame
 * @param endSeconds the time at which each repetition ends
 */
public record RepetitionSchedule(List<Double> phases, List<Double> endSeconds) {
    /**
     * Returns a set whose repetitions last 65% to 135% of {@code periodSeconds}, with a rest of up to {@code maxRestSeconds}
     * before, between and after them.
     */
    public static RepetitionSchedule generate(
            int count, double periodSeconds, double maxRestSeconds, double rate, RandomGenerator random) {
        List<Double> phases = new ArrayList<>();
        List<Double> endSeconds = new ArrayList<>();
        for (int index = 0; index <= count; index++) {
            for (int frame = (int) (random.nextDouble() * maxRestSeconds * rate); frame > 0; frame--) {
                phases.add((double) index);
            }
            if (index < count) {
                long frameCount = Math.round(random.nextDouble(0.65, 1.35) * periodSeconds * rate);
                for (int frame = 0; frame < frameCount; frame++) {
                    phases.add(index + (double) frame / frameCount);
                }
                endSeconds.add(phases.size() / rate);
            }
        }
        return new RepetitionSchedule(phases, endSeconds);
    }

    /** The three columns of a sensor as a function of the phase. */
    public enum Waveform {
        SINUSOID,
        /** Has two unequal maxima in each cycle. */
        STRONG_HARMONIC,
        BUMP,
        /** Moves once from one level to another. */
        STEP,
        REST;

        double evaluate(double phase, int column) {
            double angle = 2 * Math.PI * phase;
            return switch (this) {
                case SINUSOID -> Math.sin(angle + column);
                case STRONG_HARMONIC -> 0.7 * Math.sin(angle + column) + Math.sin(2 * angle - column);
                case BUMP -> (2 - 1.5 * column) * Math.pow(Math.sin(angle / 2), 4);
                case STEP -> (1 + column) * Math.min(1, phase);
                case REST -> column;
            };
        }
    }

    /** Returns three columns with Gaussian noise of standard deviation 0.1. */
    public double[][] generateFrames(Waveform waveform, RandomGenerator random) {
        return phases.stream()
                .map(phase -> IntStream.range(0, 3)
                        .mapToDouble(column -> waveform.evaluate(phase, column) + 0.1 * random.nextGaussian())
                        .toArray())
                .toArray(double[][]::new);
    }
}
