package dev.polyview.engine.instant;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the features of the instants of one view incrementally: the square roots of the {@link FrameUnits}' mean
 * activations in each window. Two windows are exponential averages on a clock that advances with motion, so they retain
 * the last movement for as long as the subject is still. The others lie between {@link #WINDOW_EDGES}.
 */
public final class InstantEncoder {
    /** In steps from the start of the instant. */
    private static final int[] WINDOW_EDGES = {-20, -8, -2, 3, 9, 21};

    private static final int CENTER_WINDOW = 2;

    /** The time constants of the motion averages, in steps of the training clips' mean motion. */
    private static final double[] MOTION_AVERAGE_STEPS = {5, 25};

    /** The steps from the start of an instant that its live features, and all its features, read. */
    public static final int LIVE_LOOKAHEAD_STEPS = WINDOW_EDGES[CENTER_WINDOW + 1];

    public static final int LOOKAHEAD_STEPS = WINDOW_EDGES[WINDOW_EDGES.length - 1];

    /** The features are those of the motion averages, and then of the other windows in time order. */
    static final int CENTER_WINDOW_INDEX = MOTION_AVERAGE_STEPS.length + CENTER_WINDOW;

    /** The live features are the first windows. */
    static final int LIVE_WINDOW_COUNT = CENTER_WINDOW_INDEX + 1;

    static final int WINDOW_COUNT = MOTION_AVERAGE_STEPS.length + WINDOW_EDGES.length - 1;
    static final int HISTORY_STEPS = LOOKAHEAD_STEPS - WINDOW_EDGES[0];

    /** A bound on the size of the history and the filters' state, for up to a few hundred columns. */
    public static final long MAX_BYTES = 1 << 18;

    /** The units read about this many frames of a step at most. The filters read all. */
    private static final int MAX_FRAMES_PER_STEP = 8;

    private final FrameUnits units;
    private final int[] channelIndices;
    private final boolean requiresPerson;
    private final double frameRate;
    private final double stepSeconds;
    private final int frameStride;
    private final FrameResampler resampler;
    private final FrameChannels filters;
    private final float[] channels;
    private final float[] sums;
    private final List<ExponentialAverage> motionAverages;

    /** A ring of the latest steps. Each has the motion averages, followed by its mean activations. */
    private final float[][] history;

    private final boolean[] isPresent = new boolean[HISTORY_STEPS];
    private long frameCount;
    private long stepCount;

    /** If {@code requiresPerson}, frames that show nobody are treated as missing. */
    InstantEncoder(InputSchema.View view, StepGrid grid, FrameUnits units, boolean requiresPerson, FrameCursor cursor) {
        this.units = units;
        this.requiresPerson = requiresPerson;
        channelIndices =
                units.channelIndices().stream().mapToInt(Integer::intValue).toArray();
        frameRate = grid.getFrameRate(view);
        stepSeconds = grid.stepSeconds();
        frameStride = (int) Math.ceil(frameRate * stepSeconds / MAX_FRAMES_PER_STEP - 1e-6);
        resampler = new FrameResampler(cursor, view.usedFeatureCount(), 1 / frameRate);
        filters = FrameChannels.of(view, units.columnMeans(), grid.getFilterRate(view));
        channels = new float[filters.channelCount()];
        sums = new float[units.unitCount()];
        motionAverages = Arrays.stream(MOTION_AVERAGE_STEPS)
                .mapToObj(steps -> new ExponentialAverage(units.unitCount(), steps))
                .toList();
        history = new float[HISTORY_STEPS][(MOTION_AVERAGE_STEPS.length + 1) * units.unitCount()];
    }

    /** Reads the frames of the next step from the cursor. */
    public void encodeStep() {
        int slot = (int) (stepCount++ % HISTORY_STEPS);
        float[] step = history[slot];
        int unitCount = units.unitCount();
        int meanOffset = MOTION_AVERAGE_STEPS.length * unitCount;
        Arrays.fill(step, 0);
        int presentCount = 0;
        int pooledCount = 0;
        double motion = 0;
        for (; frameCount < stepCount * stepSeconds * frameRate - 1e-4; frameCount++) {
            if (resampler.sample(frameCount / frameRate)) {
                double power = filters.computeChannels(resampler.values, channels);
                if (!requiresPerson || !resampler.lacksPerson()) {
                    motion += power;
                    if (presentCount++ % frameStride == 0) {
                        addActivations(step, meanOffset);
                        pooledCount++;
                    }
                }
            }
        }
        isPresent[slot] = pooledCount > 0;
        if (pooledCount > 0) {
            for (int i = meanOffset; i < step.length; i++) {
                step[i] /= 2 * pooledCount;
            }
            for (int average = 0; average < MOTION_AVERAGE_STEPS.length; average++) {
                float weight = ExponentialAverage.computeRate(
                        motion / presentCount / units.meanMotion() / MOTION_AVERAGE_STEPS[average]);
                System.arraycopy(
                        motionAverages.get(average).update(step, meanOffset, weight),
                        0,
                        step,
                        average * unitCount,
                        unitCount);
            }
        }
    }

    /** Returns the features of one of the last {@link #LOOKAHEAD_STEPS} instants, or null if the view is absent in it. */
    float @Nullable [] computeFeatures(long instant, int windowCount) {
        if (!hasStep(instant)) {
            return null;
        }
        int unitCount = units.unitCount();
        int meanOffset = MOTION_AVERAGE_STEPS.length * unitCount;
        float[] features = new float[windowCount * unitCount];
        System.arraycopy(history[(int) (instant % HISTORY_STEPS)], 0, features, 0, meanOffset);
        for (int window = 0; window < windowCount - MOTION_AVERAGE_STEPS.length; window++) {
            // A window without steps is replaced by its neighbour on the side of the instant.
            int source = window;
            int presentCount;
            while ((presentCount = countSteps(instant, source)) == 0) {
                source += Integer.signum(CENTER_WINDOW - source);
            }
            for (long step = instant + WINDOW_EDGES[source]; step < instant + WINDOW_EDGES[source + 1]; step++) {
                if (hasStep(step)) {
                    ElementwiseKernel.addScaled(
                            history[(int) (step % HISTORY_STEPS)],
                            meanOffset,
                            1f / presentCount,
                            features,
                            meanOffset + window * unitCount,
                            unitCount);
                }
            }
        }
        ElementwiseKernel.computeSquareRoots(features, features, 0);
        return features;
    }

    private int countSteps(long instant, int window) {
        int count = 0;
        for (long step = instant + WINDOW_EDGES[window]; step < instant + WINDOW_EDGES[window + 1]; step++) {
            count += hasStep(step) ? 1 : 0;
        }
        return count;
    }

    private boolean hasStep(long step) {
        return step >= 0 && step < stepCount && isPresent[(int) (step % HISTORY_STEPS)];
    }

    /** Adds twice each activation, as {@code x + |x|}. */
    private void addActivations(float[] target, int offset) {
        float[] weights = units.weights().data;
        float[] thresholds = units.thresholds().data;
        Arrays.fill(sums, 0);
        for (int tapOffset = 0; tapOffset < channelIndices.length; tapOffset += sums.length) {
            for (int unit = 0; unit < sums.length; unit++) {
                sums[unit] += weights[tapOffset + unit] * channels[channelIndices[tapOffset + unit]];
            }
        }
        for (int unit = 0; unit < sums.length; unit++) {
            float excess = sums[unit] - thresholds[unit];
            sums[unit] = excess + Math.abs(excess);
        }
        ElementwiseKernel.addScaled(sums, 0, 1, target, offset, sums.length);
    }
}
