package dev.polyview.engine.repetition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Quantile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts repetitions. Training needs no counts: it only learns which labels repeat, and at what tempo.
 *
 * @param floorsByView for each view, the standard deviation of each {@link ChannelGroup} below which it is at rest
 * @param priors a prior for each label
 */
public record RepetitionModel(
        @JsonProperty("floors") List<List<Double>> floorsByView,
        @JsonProperty("labels") List<LabelPrior> priors) {
    /** The model of an earlier release, in which no action repeats. */
    public static final RepetitionModel NONE = new RepetitionModel(List.of(), List.of());

    private static final int CLIPS_PER_LABEL = 11;

    /** A group's floor is this fraction of the upper quartile of its standard deviations in the clips of all labels. */
    private static final double FLOOR_FRACTION = 0.15;

    /** A label with less than this fraction of the largest label's amplitude is a posture, and so is such a clip of a label. */
    private static final double MIN_RELATIVE_AMPLITUDE = 0.35;

    /** Of a label that does not repeat, a clip shorter than this many performances is not searched for several. */
    private static final double MIN_PERFORMANCE_COUNT = 1.8;

    /** Cycles shorter than this fraction of a performance are a part of it. */
    private static final double MIN_PERFORMANCE_FRACTION = 0.55;

    /** A training sequence, with its clips by view name. */
    public record Example(int labelIndex, Map<String, Clip> clips) {}

    public RepetitionModel {
        floorsByView = floorsByView.stream().map(List::copyOf).toList();
        priors = List.copyOf(priors);
        if (!floorsByView.stream().flatMap(List::stream).allMatch(LabelPrior::isMagnitude)) {
            throw new IllegalArgumentException("repetition floors must be finite and not negative");
        }
    }

    public static RepetitionModel fit(InputSchema schema, List<Example> examples, int labelCount, TaskContext context) {
        List<List<Example>> examplesByLabel = IntStream.range(0, labelCount)
                .mapToObj(label -> Indices.sampleEvenly(
                        examples.stream()
                                .filter(example -> example.labelIndex == label)
                                .toList(),
                        CLIPS_PER_LABEL))
                .toList();
        List<List<MotionChannels>> channelsByLabel = context.map(
                examplesByLabel,
                labelExamples -> labelExamples.stream()
                        .map(example -> new MotionChannels(schema, new SequenceResampler(schema, example.clips)))
                        .toList());
        List<MotionChannels> sequences =
                channelsByLabel.stream().flatMap(List::stream).toList();
        List<List<Double>> floorsByView = IntStream.range(0, schema.views().size())
                .mapToObj(viewIndex -> fitFloors(schema, viewIndex, sequences))
                .toList();
        List<LabelPrior> priors = context.map(
                channelsByLabel,
                labelChannels -> LabelPrior.fit(
                        labelChannels.stream()
                                .flatMap(channels ->
                                        CycleDetector.WITHOUT_PRIOR
                                                .detectCycles(channels.computeSignals(floorsByView))
                                                .stream())
                                .toList(),
                        MotionChannels.selectFrameRate(schema)));
        double minAmplitude = MIN_RELATIVE_AMPLITUDE
                * priors.stream().mapToDouble(LabelPrior::amplitude).max().orElse(0);
        return new RepetitionModel(
                floorsByView,
                priors.stream()
                        .map(prior -> prior.amplitude() < minAmplitude ? LabelPrior.NEVER_COUNTED : prior)
                        .toList());
    }

    /** Returns whether this model, which may be imported, has the shape that {@code schema} and the labels require. */
    public boolean matches(InputSchema schema, int labelCount) {
        return equals(NONE)
                || (priors.size() == labelCount
                        && floorsByView.stream()
                                .map(List::size)
                                .toList()
                                .equals(schema.views().stream()
                                        .map(ChannelGroup::countGroups)
                                        .toList()));
    }

    /**
     * Returns the time at which each repetition ends, ascending, in seconds of the input's clock since the first frame and
     * in whole milliseconds. For a label that does not repeat, it returns null unless the clips show several performances in a row.
     */
    public @Nullable List<Double> findRepetitions(InputSchema schema, int labelIndex, Map<String, Clip> clips) {
        LabelPrior prior = priors.isEmpty() ? LabelPrior.NEVER_COUNTED : priors.get(labelIndex);
        if (prior.periodSeconds() == 0) {
            return null;
        }
        SequenceResampler resampler = new SequenceResampler(schema, clips);
        if (!prior.repeats() && resampler.computeDurationSeconds() < MIN_PERFORMANCE_COUNT * prior.periodSeconds()) {
            return null;
        }
        double rate = MotionChannels.selectFrameRate(schema);
        double period = prior.periodSeconds() * rate;
        Optional<List<Double>> endSeconds = new CycleDetector(prior.scaleSeconds() * rate, period)
                .detectCycles(new MotionChannels(schema, resampler).computeSignals(floorsByView))
                .filter(cycles -> cycles.trajectory().amplitude >= MIN_RELATIVE_AMPLITUDE * prior.amplitude())
                .filter(cycles -> prior.repeats()
                        || (cycles.isPeriodic()
                                && cycles.trajectory().activeFrameCount >= MIN_PERFORMANCE_COUNT * period
                                && cycles.computePeriod() >= MIN_PERFORMANCE_FRACTION * period))
                .map(cycles -> cycles.endFrames().stream()
                        .map(frame -> Math.floor(1000 * resampler.toInputSeconds(frame / rate)) / 1000)
                        .toList());
        return endSeconds.orElse(prior.repeats() ? List.of() : null);
    }

    private static List<Double> fitFloors(InputSchema schema, int viewIndex, List<MotionChannels> sequences) {
        return IntStream.range(0, ChannelGroup.countGroups(schema.views().get(viewIndex)))
                .mapToObj(groupIndex -> FLOOR_FRACTION
                        * Math.sqrt(Quantile.of(
                                sequences.stream()
                                        .map(channels -> channels.getGroups(viewIndex))
                                        .filter(groups -> !groups.isEmpty())
                                        .mapToDouble(
                                                groups -> groups.get(groupIndex).variance()),
                                0.75)))
                .toList();
    }
}
