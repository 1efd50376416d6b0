package dev.polyview.engine.repetition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.math.Median;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The medians of one label's training clips.
 *
 * @param repeats whether the clips are periodic; otherwise each is one performance, or has no movement
 * @param scaleSeconds the scale of the {@link BandPassFilter}
 * @param periodSeconds the duration of a repetition or of the one performance, or 0 for a label that is never counted
 * @param amplitude the {@linkplain Trajectory#amplitude amplitude}
 */
public record LabelPrior(
        @JsonProperty("repeats") boolean repeats,
        @JsonProperty("scaleSeconds") double scaleSeconds,
        @JsonProperty("periodSeconds") double periodSeconds,
        @JsonProperty("amplitude") double amplitude) {
    static final LabelPrior NEVER_COUNTED = new LabelPrior(false, 0, 0, 0);

    private static final double MIN_PERIODIC_FRACTION = 0.4;

    /** That of a continuous movement. Rest in a clip lowers its variance, which inflates the standardised amplitude. */
    private static final double MAX_AMPLITUDE = 1.2;

    public LabelPrior {
        if (!DoubleStream.of(scaleSeconds, periodSeconds, amplitude).allMatch(LabelPrior::isMagnitude)) {
            throw new IllegalArgumentException(
                    "scaleSeconds, periodSeconds and amplitude must be finite and not negative, but are %s, %s and %s"
                            .formatted(scaleSeconds, periodSeconds, amplitude));
        }
    }

    /** {@code clipCycles} has the cycles of each clip, which were found without a prior. */
    static LabelPrior fit(List<Cycles> clipCycles, double frameRate) {
        if (clipCycles.isEmpty()) {
            return NEVER_COUNTED;
        }
        List<Cycles> periodic = clipCycles.stream().filter(Cycles::isPeriodic).toList();
        boolean repeats = periodic.size() >= MIN_PERIODIC_FRACTION * clipCycles.size();
        List<Cycles> typical = repeats ? periodic : clipCycles;
        return new LabelPrior(
                repeats,
                Median.of(typical.stream().mapToDouble(cycles -> cycles.trajectory().scale)) / frameRate,
                Median.of(typical.stream()
                                .mapToDouble(cycles ->
                                        repeats ? cycles.computePeriod() : cycles.trajectory().activeFrameCount))
                        / frameRate,
                Math.min(
                        MAX_AMPLITUDE,
                        Median.of(typical.stream().mapToDouble(cycles -> cycles.trajectory().amplitude))));
    }

    static boolean isMagnitude(double value) {
        return value >= 0 && Double.isFinite(value);
    }
}
