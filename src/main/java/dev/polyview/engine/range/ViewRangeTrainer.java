package dev.polyview.engine.range;

import static dev.polyview.engine.range.ChannelStatistics.LOG_MAGNITUDE;
import static dev.polyview.engine.range.ChannelStatistics.LOG_VARIATION;
import static dev.polyview.engine.range.ChannelStatistics.RADIAL_FRACTION;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Median;
import dev.polyview.engine.math.Quantile;
import dev.polyview.engine.range.Channel.Role;
import dev.polyview.engine.range.InputLimits.Example;
import dev.polyview.engine.range.ReferenceClips.Comparison;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** Fits a {@link ViewRange}. Its limits are widened until nearly all clips of each actor are in the others' range. */
final class ViewRangeTrainer {
    private static final int MAX_REFERENCE_COUNT = 512;
    private static final int MAX_CHANNEL_COUNT = 48;

    /** In the median clip of gravity or a field, the standard deviation is below this fraction of the RMS. */
    private static final double MAX_FIELD_VARIATION = 0.9;

    /** The maximum median absolute deviation, over clips, of the log magnitude of gravity or a field. */
    private static final double MAX_FIELD_LOG_DEVIATION = 0.2;

    /** Movement changes the norm of an accelerometer, but only rotates a field. */
    private static final double MIN_GRAVITY_RADIAL_FRACTION = 0.1;

    // The limits are at least these, and at least HELD_OUT_MARGIN times a quantile of the held-out deviations.
    private static final double MIN_SIGNAL_FACTOR = 5;
    private static final double MIN_FIELD_FACTOR = 2.5;
    private static final double MIN_DEGREES = 50;
    private static final double HELD_OUT_MARGIN = 1.25;
    private static final double HELD_OUT_QUANTILE = 0.995;

    private ViewRangeTrainer() {}

    /** Returns an empty result if the view has no clips, or only a skeleton, whose position and size are arbitrary. */
    static Optional<ViewRange> fit(int viewIndex, InputSchema.View view, Collection<List<Example>> examplesByLabel) {
        List<List<Integer>> columnsByChannel = selectChannels(view);
        List<Example> examples = examplesByLabel.stream()
                .flatMap(labelExamples -> Indices.sampleEvenly(
                        labelExamples.stream()
                                .filter(example -> example.descriptors()
                                        .descriptorsByView()
                                        .containsKey(viewIndex))
                                .toList(),
                        MAX_REFERENCE_COUNT / examplesByLabel.size())
                        .stream())
                .toList();
        if (columnsByChannel.isEmpty() || examples.isEmpty()) {
            return Optional.empty();
        }
        FMatrixRMaj statistics = ChannelStatistics.compute(
                SequenceDescriptors.collectViewFeatures(
                        examples.stream().map(Example::descriptors).toList(), viewIndex),
                columnsByChannel);
        List<Role> roles = IntStream.range(0, columnsByChannel.size())
                .mapToObj(channel ->
                        columnsByChannel.get(channel).size() == 1 ? Role.SIGNAL : inferVectorRole(statistics, channel))
                .toList();
        int[] order = ReferenceClips.sortByIntensity(statistics, roles);
        FMatrixRMaj references = CommonOps_FDRM.extract(
                statistics,
                order,
                order.length,
                IntStream.range(0, statistics.numCols).toArray(),
                statistics.numCols,
                null);
        List<Comparison> heldOut = compareWithOtherActors(
                references,
                roles,
                Arrays.stream(order).mapToObj(row -> examples.get(row).actor()).toList());
        Map<Role, Double> maxLogExcesses = new EnumMap<>(Role.class);
        double maxDegrees = Math.max(MIN_DEGREES, fitLimit(heldOut, roles, Role.GRAVITY, Comparison::computeDegrees));
        List<Channel> channels = IntStream.range(0, roles.size())
                .mapToObj(channel -> new Channel(
                        columnsByChannel.get(channel),
                        roles.get(channel),
                        maxLogExcesses.computeIfAbsent(
                                roles.get(channel),
                                role -> Math.max(
                                        StrictMath.log(role == Role.SIGNAL ? MIN_SIGNAL_FACTOR : MIN_FIELD_FACTOR),
                                        fitLimit(heldOut, roles, role, Comparison::computeLogExcess))),
                        maxDegrees))
                .toList();
        return Optional.of(new ViewRange(viewIndex, channels, references));
    }

    private static List<Comparison> compareWithOtherActors(
            FMatrixRMaj references, List<Role> roles, List<String> actorsByRow) {
        ReferenceClips clips = new ReferenceClips(references, roles);
        int[] actorIds = actorsByRow.stream().mapToInt(actorsByRow::indexOf).toArray();
        return IntStream.range(0, actorIds.length)
                .mapToObj(row -> clips.compareClip(references, row, other -> actorIds[other] != actorIds[row]))
                .toList();
    }

    /** Uses each clip's maximum over the channels of {@code role}, so that false alarms do not grow with their count. */
    private static double fitLimit(
            List<Comparison> heldOut, List<Role> roles, Role role, ToDoubleBiFunction<Comparison, Integer> deviation) {
        DoubleStream maxDeviations = heldOut.stream()
                .flatMapToDouble(comparison -> IntStream.range(0, roles.size())
                        .filter(channel -> roles.get(channel) == role)
                        .mapToDouble(channel -> deviation.applyAsDouble(comparison, channel))
                        .filter(Double::isFinite)
                        .max()
                        .stream());
        return HELD_OUT_MARGIN * Quantile.of(maxDeviations, HELD_OUT_QUANTILE);
    }

    private static List<List<Integer>> selectChannels(InputSchema.View view) {
        Set<Integer> groupedColumns = view.axisGroups().stream()
                .flatMap(group -> group.columns().stream())
                .collect(Collectors.toSet());
        Stream<List<Integer>> vectors = view.axisGroups().stream()
                .filter(group -> group.kind() == AxisGroup.Kind.VECTOR)
                .map(AxisGroup::columns);
        Stream<List<Integer>> scalars = IntStream.range(0, view.usedFeatureCount())
                .filter(column -> !groupedColumns.contains(column))
                .mapToObj(List::of);
        List<List<Integer>> channels = Indices.sampleEvenly(vectors.toList(), MAX_CHANNEL_COUNT);
        return Stream.concat(
                        channels.stream(),
                        Indices.sampleEvenly(scalars.toList(), MAX_CHANNEL_COUNT - channels.size()).stream())
                .toList();
    }

    private static Role inferVectorRole(FMatrixRMaj statistics, int channel) {
        double medianLogMagnitude = Median.of(streamStatistic(statistics, channel, LOG_MAGNITUDE));
        double logDeviation = Median.of(
                streamStatistic(statistics, channel, LOG_MAGNITUDE).map(value -> Math.abs(value - medianLogMagnitude)));
        double variation = StrictMath.exp(Median.of(streamStatistic(statistics, channel, LOG_VARIATION)));
        if (variation < MAX_FIELD_VARIATION && logDeviation < MAX_FIELD_LOG_DEVIATION) {
            return Median.of(streamStatistic(statistics, channel, RADIAL_FRACTION)) >= MIN_GRAVITY_RADIAL_FRACTION
                    ? Role.GRAVITY
                    : Role.FIELD;
        }
        return Role.SIGNAL;
    }

    private static DoubleStream streamStatistic(FMatrixRMaj statistics, int channel, int statistic) {
        return IntStream.range(0, statistics.numRows)
                .mapToDouble(row -> ChannelStatistics.get(statistics, row, channel, statistic))
                .filter(Double::isFinite);
    }
}
