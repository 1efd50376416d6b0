package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reduces each unit's activations over time to three outputs.
 *
 * @param frameCount the number of evenly spaced frames at which the units are evaluated
 * @param methods each applies to an equal, consecutive range of the units
 * @param motionFeatureCount the number of leading features whose change measures motion
 */
public record TemporalPooling(
        @JsonProperty("frameCount") int frameCount,
        @JsonProperty("methods") List<Method> methods,
        @JsonProperty("motionFeatureCount") int motionFeatureCount) {
    static final int OUTPUTS_PER_UNIT = 3;

    /** The frame count is a multiple of this, which is two vectors of the widest kind. */
    static final int FRAME_BLOCK = 32;

    private static final int MAX_FRAME_COUNT = 4 * FRAME_BLOCK;

    /** Brings a maximum to about the scale of a weighted sum, as a multiple of the frame count. */
    private static final float MAXIMUM_SCALE = 0.1f;

    static final TemporalPooling VIDEO = new TemporalPooling(FRAME_BLOCK, List.of(Method.THIRDS), 0);

    /** Each method sums over overlapping triangular windows, which tolerate changes of speed. */
    public enum Method {
        /** Three windows in time. */
        THIRDS(3, false),
        /** Two windows in time, and the maximum. */
        HALVES(2, false),
        /** Three windows in accumulated motion, so that pauses and the local speed do not matter. */
        MOTION_THIRDS(3, true),
        /** Two windows in accumulated motion, and the maximum. */
        MOTION_HALVES(2, true);

        private final int windowCount;
        private final boolean followsMotion;

        Method(int windowCount, boolean followsMotion) {
            this.windowCount = windowCount;
            this.followsMotion = followsMotion;
        }

        /** Returns the name that is used in stored data. */
        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public TemporalPooling {
        if (frameCount <= 0 || frameCount > MAX_FRAME_COUNT || frameCount % FRAME_BLOCK != 0) {
            throw new IllegalArgumentException("frameCount must be a multiple of %d up to %d, but is %d"
                    .formatted(FRAME_BLOCK, MAX_FRAME_COUNT, frameCount));
        }
    }

    static TemporalPooling createForTable(List<TableTerm> terms, double medianFrameCount, int columnCount) {
        return new TemporalPooling(
                selectFrameCount(medianFrameCount),
                terms.stream()
                        .flatMap(term -> Stream.of(term.firstMethod(), term.secondMethod()))
                        .toList(),
                columnCount);
    }

    /** Neighbouring frames have similar features, so the count grows more slowly than the clips. */
    private static int selectFrameCount(double medianFrameCount) {
        if (medianFrameCount <= 1.5 * FRAME_BLOCK) {
            return FRAME_BLOCK;
        }
        return medianFrameCount <= 2 * MAX_FRAME_COUNT ? 2 * FRAME_BLOCK : MAX_FRAME_COUNT;
    }

    /** Returns the weights of shape [OUTPUTS_PER_UNIT, frames] of each method for one clip. */
    Map<Method, float[]> computeWeights(ChannelBuffer channels) {
        double[] uniformSteps = new double[frameCount];
        Arrays.fill(uniformSteps, 1.0 / frameCount);
        double[] motionSteps = channels.computeMotionFractions(motionFeatureCount);
        Map<Method, float[]> weightsByMethod = new EnumMap<>(Method.class);
        methods.forEach(method -> weightsByMethod.computeIfAbsent(
                method, _ -> computeWeights(method.windowCount, method.followsMotion ? motionSteps : uniformSteps)));
        return weightsByMethod;
    }

    /** Adds the outputs for {@code activations}, of shape [units, frames], to {@code sums}. */
    void addOutputs(float[] activations, Map<Method, float[]> weightsByMethod, float[] sums) {
        int unitCount = sums.length / OUTPUTS_PER_UNIT;
        for (int index = 0; index < methods.size(); index++) {
            Method method = methods.get(index);
            RandomFeatureKernel.addPooled(
                    activations,
                    index * unitCount / methods.size(),
                    (index + 1) * unitCount / methods.size(),
                    requireNonNull(weightsByMethod.get(method)),
                    method.windowCount < OUTPUTS_PER_UNIT ? MAXIMUM_SCALE * frameCount : 0,
                    sums);
        }
    }

    /** {@code steps} has each frame's fraction of the clip's progress. */
    private float[] computeWeights(int windowCount, double[] steps) {
        float[] weights = new float[OUTPUTS_PER_UNIT * frameCount];
        double progress = 0;
        for (int frame = 0; frame < frameCount; frame++) {
            double position = Math.clamp((progress + steps[frame] / 2) * windowCount - 0.5, 0, windowCount - 1);
            double frameWeight = steps[frame] * frameCount * windowCount / OUTPUTS_PER_UNIT;
            for (int window = 0; window < windowCount; window++) {
                weights[window * frameCount + frame] =
                        (float) (frameWeight * Math.max(0, 1 - Math.abs(position - window)));
            }
            progress += steps[frame];
        }
        return weights;
    }
}
