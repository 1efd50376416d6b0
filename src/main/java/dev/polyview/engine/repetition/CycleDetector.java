package dev.polyview.engine.repetition;

import dev.polyview.engine.math.ElementwiseKernel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * Finds the cycles of a signal. The peaks of its {@link Trajectory}'s autocorrelation propose cycle lengths, each is aligned,
 * and the alignment with the lowest cost wins.
 *
 * @param expectedScale the label's scale of the {@link BandPassFilter}, or 0 if unknown
 * @param expectedPeriod the label's period in frames, or 0 if unknown
 */
record CycleDetector(double expectedScale, double expectedPeriod) {
    static final CycleDetector WITHOUT_PRIOR = new CycleDetector(0, 0);

    /** An oscillation on top of a larger and slower movement is sought at a scale that is smaller by at least this ratio. */
    private static final double FINE_SCALE_RATIO = 2.5;

    private static final int SCALE_COUNT = 2;
    private static final int MIN_CYCLE_POINTS = 4;
    private static final int MAX_CYCLE_POINTS = 200;
    private static final int CANDIDATE_COUNT = 3;

    /** A candidate is not aligned if it would lose even with this fraction of the best error. */
    private static final double MIN_ERROR_RATIO = 0.4;

    /** Added to the errors of candidates, so that the ratio of two small errors does not decide. */
    private static final double ERROR_FLOOR = 0.1;

    /** The weight of the logarithm of the cycle count, without which a template of two cycles would fit as well as one. */
    private static final double COUNT_WEIGHT = 0.25;

    /** The weight of the inverse cycle count, because a template overfits a few cycles. */
    private static final double FEW_CYCLES_WEIGHT = 0.7;

    /** The cost of a period that differs from the expected one by an octave. */
    private static final double PERIOD_PRIOR_WEIGHT = 0.15;

    /** The phase from which the last cycle counts, since a trimmed clip and the filter both lose some of it. */
    private static final double MIN_LAST_PHASE = 0.6;

    /** A cycle ends at this phase and not at 1, which noise can delay until after a pause. */
    private static final double END_PHASE = 0.92;

    private static final double MIN_APERIODIC_PERIODS = 1.3;
    private static final double MIN_PAIR_PERIODS = 0.7;

    /** A lone cycle must leave its first point by more than this squared distance, and return to within it. */
    private static final double MAX_RETURN_SQUARED_DISTANCE = 0.8;

    private static final double MIN_LONE_PERIODS = 0.3;

    /**
     * Tries each signal at two scales, and returns the first periodic result. If there is none, it returns the result with
     * the lowest error or, without a prior, the first, whose scale describes the whole movement.
     */
    Optional<Cycles> detectCycles(Stream<FMatrixRMaj> signals) {
        Cycles fallback = null;
        for (Iterator<FMatrixRMaj> iterator = signals.iterator(); iterator.hasNext(); ) {
            BandPassFilter filter = new BandPassFilter(iterator.next());
            int maxScale = Integer.MAX_VALUE;
            for (int attempt = 0; attempt < SCALE_COUNT && maxScale >= BandPassFilter.MIN_SCALE; attempt++) {
                int scale = filter.findScale(expectedScale, maxScale);
                maxScale = (int) Math.round(scale / FINE_SCALE_RATIO);
                Cycles cycles = alignCycles(new Trajectory(filter, scale));
                if (cycles.isPeriodic()) {
                    return Optional.of(cycles);
                }
                fallback = fallback == null || (expectedPeriod > 0 && cycles.error() < fallback.error())
                        ? cycles
                        : fallback;
            }
        }
        return Optional.ofNullable(fallback);
    }

    private Cycles alignCycles(Trajectory trajectory) {
        Cycles best = null;
        double bestCost = Double.POSITIVE_INFINITY;
        for (int length : proposeCycleLengths(trajectory.points)) {
            double estimatedCount = (double) trajectory.frames.length / length;
            if (best != null && computeCost(MIN_ERROR_RATIO * best.error(), estimatedCount) > bestCost) {
                continue;
            }
            CycleAlignment alignment =
                    new CycleAlignment(trajectory.points, findSeed(trajectory.points, length), length);
            if (alignment.getCycleCount() < 1 + MIN_LAST_PHASE) {
                continue;
            }
            Cycles cycles = new Cycles(
                    trajectory,
                    findEndFrames(trajectory, alignment),
                    alignment.getCycleCount(),
                    alignment.computeError());
            // The prior is truncated at an octave, so it cannot merge the cycles of an unusually fast set.
            double octaves = expectedPeriod > 0 ? Math.log(cycles.computePeriod() / expectedPeriod) / Math.log(2) : 0;
            double cost =
                    computeCost(cycles.error(), cycles.phase()) + PERIOD_PRIOR_WEIGHT * Math.min(1, octaves * octaves);
            if (cost < bestCost) {
                bestCost = cost;
                best = cycles;
            }
        }
        if (best == null) {
            return findLoneCycle(trajectory);
        }
        // The less evidence of periodicity, the longer the movement must last to be more than one cycle.
        double minActivePeriods = !best.isPeriodic() ? MIN_APERIODIC_PERIODS : best.count() == 2 ? MIN_PAIR_PERIODS : 0;
        return trajectory.activeFrameCount >= minActivePeriods * expectedPeriod ? best : findLoneCycle(trajectory);
    }

    private static double computeCost(double error, double cycleCount) {
        return Math.log(error + ERROR_FLOOR) - COUNT_WEIGHT * Math.log(cycleCount) + FEW_CYCLES_WEIGHT / cycleCount;
    }

    /** Returns the lags of the highest peaks of the autocorrelation, with a preference for short ones. */
    private static List<Integer> proposeCycleLengths(FMatrixRMaj points) {
        int width = points.numCols;
        double[] products = new double[Math.min(MAX_CYCLE_POINTS, 2 * points.numRows / 3) + 2];
        for (int lag = MIN_CYCLE_POINTS - 1; lag < products.length; lag++) {
            products[lag] =
                    ElementwiseKernel.dot(points.data, 0, points.data, lag * width, (points.numRows - lag) * width);
        }
        return IntStream.range(MIN_CYCLE_POINTS, products.length - 1)
                .filter(lag -> products[lag] > products[lag - 1] && products[lag] >= products[lag + 1])
                .boxed()
                .sorted(Comparator.comparingDouble(lag -> -products[lag] / Math.sqrt(lag)))
                .limit(CANDIDATE_COUNT)
                .toList();
    }

    /** Returns the start of the {@code length} points that are large and most like the following ones. */
    private static int findSeed(FMatrixRMaj points, int length) {
        int width = points.numCols;
        double[] prefixScores = new double[points.numRows - length + 1];
        for (int row = 0; row + length < points.numRows; row++) {
            float score = 0;
            for (int index = row * width; index < (row + 1) * width; index++) {
                float value = points.data[index];
                float next = points.data[index + length * width];
                score += value * next - (value - next) * (value - next);
            }
            prefixScores[row + 1] = prefixScores[row] + score;
        }
        int best = 0;
        for (int start = 1; start + length < prefixScores.length; start++) {
            if (prefixScores[start + length] - prefixScores[start] > prefixScores[best + length] - prefixScores[best]) {
                best = start;
            }
        }
        return best;
    }

    private static List<Double> findEndFrames(Trajectory trajectory, CycleAlignment alignment) {
        List<Double> endFrames = new ArrayList<>();
        for (int cycle = 0, index = 0; cycle + MIN_LAST_PHASE <= alignment.getCycleCount(); cycle++) {
            while (index + 1 < trajectory.frames.length && alignment.getPhase(index) < cycle + END_PHASE) {
                index++;
            }
            endFrames.add(trajectory.frames[index]);
        }
        return endFrames;
    }

    /** One cycle has no other to match, so it ends where the trajectory returns to its start after about a period. */
    private Cycles findLoneCycle(Trajectory trajectory) {
        double[] frames = trajectory.frames;
        List<Double> endFrames = List.of();
        double bestDistance = MAX_RETURN_SQUARED_DISTANCE;
        boolean hasLeft = false;
        for (int index = 1; index < frames.length; index++) {
            double distance = Trajectory.computeSquaredDistance(trajectory.points, 0, trajectory.points, index);
            hasLeft |= distance >= MAX_RETURN_SQUARED_DISTANCE;
            if (hasLeft && distance < bestDistance && frames[index] - frames[1] >= MIN_LONE_PERIODS * expectedPeriod) {
                bestDistance = distance;
                endFrames = List.of(frames[index]);
            }
        }
        return new Cycles(trajectory, endFrames, endFrames.size(), 1);
    }
}
