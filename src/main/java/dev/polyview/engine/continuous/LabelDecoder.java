package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.math.Indices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Online Viterbi decoding of a linear chain whose only transition term is a cost for entering each state. A survivor path is
 * a linked list of runs, so a step takes time linear in the state count, and memory grows only with the changes of state.
 */
final class LabelDecoder {
    /** The instants from {@code start} up to {@code end} in one state, and the mean of that state's probability. */
    record Interval(int state, long start, long end, double probability) {}

    private static final class Run {
        final int state;
        final long start;
        final double previousProbability;

        /** Null if all earlier runs are final. */
        @Nullable
        Run previous;

        Run(int state, long start, @Nullable Run previous, double previousProbability) {
            this.state = state;
            this.start = start;
            this.previous = previous;
            this.previousProbability = previousProbability;
        }

        boolean descendsFrom(Run ancestor) {
            Run run = this;
            while (run.previous != null && run.start > ancestor.start) {
                run = run.previous;
            }
            return run == ancestor;
        }
    }

    // For each state, the best path that ends in it: its total gain, its last run, and that run's sum of probabilities.
    private final double[] totals;
    private final Run[] runs;
    private final double[] probabilitySums;
    private long instantCount;

    /** The first instant pays {@code entryCosts}. */
    LabelDecoder(double[] entryCosts) {
        totals = Arrays.stream(entryCosts).map(cost -> -cost).toArray();
        runs = IntStream.range(0, totals.length)
                .mapToObj(state -> new Run(state, 0, null, 0))
                .toArray(Run[]::new);
        probabilitySums = new double[totals.length];
    }

    /** Returns a decoder that can be advanced, but not committed, without affecting {@code source}. */
    LabelDecoder(LabelDecoder source) {
        totals = source.totals.clone();
        runs = source.runs.clone();
        probabilitySums = source.probabilitySums.clone();
        instantCount = source.instantCount;
    }

    long instantCount() {
        return instantCount;
    }

    /** Each array has an element for each state. At least one gain must be finite. */
    void addInstant(double[] gains, double[] probabilities, double[] entryCosts) {
        int bestState = Indices.argMax(totals);
        double bestTotal = totals[bestState];
        Run bestRun = runs[bestState];
        double bestProbability = computeProbability(bestState);
        for (int state = 0; state < totals.length; state++) {
            totals[state] -= bestTotal;
            if (instantCount > 0 && totals[state] < -entryCosts[state]) {
                totals[state] = -entryCosts[state];
                runs[state] = new Run(state, instantCount, bestRun, bestProbability);
                probabilitySums[state] = 0;
            }
            totals[state] += gains[state];
            probabilitySums[state] += probabilities[state];
        }
        instantCount++;
    }

    /** Returns the intervals of the best path that are not final, in time order. */
    List<Interval> getBestPath() {
        int bestState = Indices.argMax(totals);
        List<Interval> intervals = new ArrayList<>();
        long end = instantCount;
        double probability = computeProbability(bestState);
        for (Run run = runs[bestState]; run != null; run = run.previous) {
            intervals.add(new Interval(run.state, run.start, end, probability));
            end = run.start;
            probability = run.previousProbability;
        }
        return intervals.reversed();
    }

    /**
     * Removes and returns the intervals that are final: those on which all paths agree, and those of the best path that
     * ended at least {@code maxLag} instants ago. The paths that contradict the latter are dropped.
     */
    List<Interval> commit(int maxLag) {
        List<Interval> path = getBestPath();
        int finalCount = path.size() - 1;
        Run root = runs[Indices.argMax(totals)];
        while (finalCount > 0 && root.start > instantCount - maxLag && !isShared(root)) {
            root = requireNonNull(root.previous);
            finalCount--;
        }
        for (int state = 0; finalCount > 0 && state < totals.length; state++) {
            totals[state] = runs[state].descendsFrom(root) ? totals[state] : Double.NEGATIVE_INFINITY;
        }
        root.previous = null;
        return path.subList(0, finalCount);
    }

    private boolean isShared(Run run) {
        return IntStream.range(0, runs.length)
                .allMatch(state -> totals[state] == Double.NEGATIVE_INFINITY || runs[state].descendsFrom(run));
    }

    private double computeProbability(int state) {
        return probabilitySums[state] / Math.max(1, instantCount - runs[state].start);
    }
}
