package dev.polyview.engine.io.table;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Statistics of a candidate timestamp column, used to test its monotonicity and to infer its time unit. A step is the
 * difference between consecutive values, and a tick is the column's unit.
 */
final class TimestampStatistics {
    /** Values are recognised as Unix times from the start of 2000 to the start of 2100. */
    private static final double MIN_EPOCH_SECONDS = 946_684_800;

    private static final double MAX_EPOCH_SECONDS = 4_102_444_800.0;

    /**
     * The maximum mean step of a Unix time column. An uptime counter can have the magnitude of a Unix time in a coarser
     * unit, but its steps in that unit would be longer than this.
     */
    private static final double MAX_EPOCH_STEP_SECONDS = 100;

    /** The longest plausible mean interval between frames. */
    private static final double MAX_STEP_SECONDS = 1.5;

    private static final double SECONDS_PER_DAY = 86_400;

    /** The Excel serial date of 2000-01-01. */
    private static final double MIN_SERIAL_DATE = 36_526;

    /** Integers with no zero step and a median step of at most this magnitude are frame numbers. */
    private static final double MAX_FRAME_NUMBER_STEP = 3;

    private static final int MIN_UNIFORM_STEP_COUNT = 7;

    /** The fraction of steps in a uniform column that may be irregular, for example because of dropped frames. */
    private static final double MAX_IRREGULAR_STEP_FRACTION = 0.15;

    /** A step is regular if it differs from the median step by less than this fraction of the median. */
    private static final double MAX_RELATIVE_JITTER = 0.3;

    /** A standard deviation below this fraction of the median step is attributed to rounding. */
    private static final double RELATIVE_ROUNDING_TOLERANCE = 1e-4;

    private static final int MIN_SIGNAL_CHANGE_COUNT = 8;
    private static final double MIN_SIGNAL_CHANGE_FRACTION = 0.2;

    private final double[] values;
    private final double[] steps;

    /** {@code values} must be finite. */
    TimestampStatistics(double[] values) {
        this.values = values;
        steps = computeDifferences(values);
    }

    TimestampStatistics reversed() {
        return new TimestampStatistics(IntStream.range(0, values.length)
                .mapToDouble(i -> values[values.length - 1 - i])
                .toArray());
    }

    /**
     * Returns whether at least half of the steps are positive and at most 10% are negative. Rare decreases are
     * tolerated so that they are reported as errors, instead of turning the column into a feature.
     */
    boolean isMostlyIncreasing() {
        return values.length > 0 && 10 * countDecreases() <= steps.length && 2 * countIncreases() >= steps.length;
    }

    /**
     * Returns whether the values are those of a clock that ticks less often than the rows: they never decrease, and are
     * either Unix times or advance by similar steps after similar numbers of rows. A slowly increasing reading is irregular.
     */
    boolean isCoarseClock() {
        if (countDecreases() > 0 || countIncreases() == 0) {
            return false;
        }
        int[] boundaries = TiedTimestamps.findRunBoundaries(values);
        // The first and the last run may be incomplete. With few others, only whole seconds from 0 count as a clock.
        IntSummaryStatistics runLengths = IntStream.range(2, boundaries.length - 1)
                .map(run -> boundaries[run] - boundaries[run - 1])
                .summaryStatistics();
        DoubleSummaryStatistics increases =
                Arrays.stream(steps).filter(step -> step > 0).summaryStatistics();
        return inferEpochTicksPerSecond().isPresent()
                || (increases.getMax() < 2 * increases.getMin()
                        && (runLengths.getCount() < 2
                                ? values[0] == 0 && increases.getMax() == 1
                                : runLengths.getMax() <= (1 + MAX_RELATIVE_JITTER) * runLengths.getMin() + 1));
    }

    /** Returns whether the values change too often to be labels or ids, and are not a counter. */
    boolean isSignal() {
        return countChanges() >= Math.max(MIN_SIGNAL_CHANGE_COUNT, MIN_SIGNAL_CHANGE_FRACTION * steps.length)
                && !(areIntegers() && isMostlyIncreasing());
    }

    /** Returns whether at least half of the steps equal 1, as in a row counter with some dropped rows. */
    boolean hasMostlyUnitSteps() {
        return Arrays.stream(steps).filter(step -> step == 1).count() * 2 >= steps.length;
    }

    /**
     * Returns whether the values are non-negative and increase by a constant step, apart from jitter and a few dropped
     * frames. This stricter test is used for columns without a name.
     */
    boolean isUniformlyIncreasing() {
        if (steps.length < MIN_UNIFORM_STEP_COUNT || values[0] < 0 || countDecreases() > 0) {
            return false;
        }
        double medianStep = computeMedianStep();
        double[] regularSteps = Arrays.stream(steps)
                .filter(step -> Math.abs(step - medianStep) < MAX_RELATIVE_JITTER * medianStep)
                .toArray();
        if (regularSteps.length < (1 - MAX_IRREGULAR_STEP_FRACTION) * steps.length) {
            return false;
        }
        // Timing jitter is uncorrelated, so the RMS difference between consecutive steps exceeds their standard
        // deviation. The steps of smooth motion change much more slowly.
        double mean = Arrays.stream(regularSteps).average().orElseThrow();
        double standardDeviation =
                computeRootMeanSquare(Arrays.stream(regularSteps).map(step -> step - mean));
        return standardDeviation < RELATIVE_ROUNDING_TOLERANCE * medianStep
                || computeRootMeanSquare(Arrays.stream(computeDifferences(regularSteps))) > standardDeviation;
    }

    long countIncreases() {
        return Arrays.stream(steps).filter(step -> step > 0).count();
    }

    long countChanges() {
        return countIncreases() + countDecreases();
    }

    private long countDecreases() {
        return Arrays.stream(steps).filter(step -> step < 0).count();
    }

    double findMaxValue() {
        return Arrays.stream(values).max().orElse(0);
    }

    boolean areIntegers() {
        return Arrays.stream(values).allMatch(value -> value == Math.rint(value));
    }

    /** Returns the ticks per second for which the values are plausible Unix times, if any. */
    OptionalDouble inferEpochTicksPerSecond() {
        return streamCandidateTickRates()
                .filter(ticksPerSecond -> isInEpochRange(findMaxValue(), ticksPerSecond)
                        && computeMeanAbsoluteStep() / ticksPerSecond <= MAX_EPOCH_STEP_SECONDS)
                .findFirst();
    }

    static boolean isPossibleEpochTime(double value) {
        return streamCandidateTickRates().anyMatch(ticksPerSecond -> isInEpochRange(value, ticksPerSecond));
    }

    /**
     * Infers the ticks per second: the unit of Unix time, days, or the coarsest unit that gives a plausible frame rate.
     * Returns an empty result if no unit fits, or if the values are frame numbers such as 0, 1, 2, ...
     */
    OptionalDouble inferTicksPerSecond() {
        OptionalDouble epochTicksPerSecond = inferEpochTicksPerSecond();
        if (epochTicksPerSecond.isPresent()) {
            return epochTicksPerSecond;
        }
        if (areSerialDates()) {
            return OptionalDouble.of(1 / SECONDS_PER_DAY);
        }
        boolean hasNoZeroStep = steps.length > 0 && countChanges() == steps.length;
        if (hasNoZeroStep && areIntegers() && Math.abs(computeMedianStep()) <= MAX_FRAME_NUMBER_STEP) {
            return OptionalDouble.empty();
        }
        return streamCandidateTickRates()
                .filter(ticksPerSecond -> computeMeanAbsoluteStep() / ticksPerSecond <= MAX_STEP_SECONDS)
                .findFirst();
    }

    /**
     * Returns whether the values are serial dates: days since 1900 (Excel) or since year 0 (MATLAB). Interpreted as
     * seconds, their steps would imply an implausibly high sampling rate.
     */
    private boolean areSerialDates() {
        return findMaxValue() > MIN_SERIAL_DATE
                && computeMeanAbsoluteStep() > 0
                && computeMeanAbsoluteStep() * SECONDS_PER_DAY <= MAX_STEP_SECONDS;
    }

    private static boolean isInEpochRange(double value, double ticksPerSecond) {
        return value / ticksPerSecond >= MIN_EPOCH_SECONDS && value / ticksPerSecond < MAX_EPOCH_SECONDS;
    }

    /** Returns the ticks per second of seconds, milliseconds, microseconds and nanoseconds. */
    private static DoubleStream streamCandidateTickRates() {
        return DoubleStream.of(1, 1e3, 1e6, 1e9);
    }

    private double computeMeanAbsoluteStep() {
        return Arrays.stream(steps).map(Math::abs).average().orElse(0);
    }

    private double computeMedianStep() {
        return Arrays.stream(steps).sorted().toArray()[(steps.length - 1) / 2];
    }

    private static double[] computeDifferences(double[] values) {
        return IntStream.range(1, values.length)
                .mapToDouble(i -> values[i] - values[i - 1])
                .toArray();
    }

    private static double computeRootMeanSquare(DoubleStream values) {
        return Math.sqrt(values.map(value -> value * value).average().orElseThrow());
    }
}
