package dev.polyview.engine.descriptor;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.geometry.AxisGroupDetector;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Median;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * The views that a model accepts, and the common frame rate to which {@link SequenceResampler} converts their clips.
 *
 * @param views the views, sorted by name; a view's position in this list is its view index
 * @param frameRate the common frame rate, in frames per second
 */
public record InputSchema(
        @JsonProperty("views") List<View> views,
        @JsonProperty("rate") double frameRate) {
    /** The target for the common frame rate, and the assumed rate of the slowest view if no view is timed. */
    private static final double DEFAULT_FRAME_RATE = 25;

    /**
     * If no view is timed, the sequence duration is estimated from its shortest clip, but from no fewer frames than
     * this fraction of the longest clip.
     */
    private static final double MIN_RELATIVE_FRAME_COUNT = 0.25;

    private static final double MIN_FAST_RATE_RATIO = 3;

    /**
     * The schema of one camera or sensor.
     *
     * @param featureSchema all columns of the training files
     * @param ignoredColumns the columns that are not used, by name or 1-based number, which an input may omit
     * @param timed whether the frame rate is known, from the timestamps of a training clip or from the recipe
     * @param frameRate frames per second, estimated from the other views unless the view is timed
     * @param axisGroups the sensors and joints among the used columns of a table
     */
    public record View(
            @JsonProperty("name") String name,
            @JsonProperty("columns") FeatureSchema featureSchema,
            @JsonProperty("ignoredColumns") List<String> ignoredColumns,
            @JsonProperty("descriptor") DescriptorType descriptorType,
            @JsonProperty("timed") boolean timed,
            @JsonProperty("rate") double frameRate,
            @JsonProperty("axisGroups") List<AxisGroup> axisGroups) {
        public View {
            // Stored descriptions of earlier releases lack these keys.
            ignoredColumns = requireNonNullElse(ignoredColumns, List.of());
            axisGroups = requireNonNullElse(axisGroups, List.of());
        }

        public int usedFeatureCount() {
            return featureSchema.featureCount() - ignoredColumns.size();
        }

        /** Returns the name, or the 1-based number in the training files, of each column that is used. */
        public List<String> listUsedColumnNames() {
            return Arrays.stream(findColumnIndices(featureSchema))
                    .mapToObj(featureSchema::getColumnName)
                    .toList();
        }

        /** Returns the index in {@code actual} of each column that is used. */
        public int[] findColumnIndices(FeatureSchema actual) {
            if (descriptorType == DescriptorType.POSE
                    && actual.kind() == ViewKind.VIDEO
                    && actual.featureCount() < featureSchema.featureCount()) {
                throw new BadInputException(
                        "the pose descriptor requires full frames, but the clip is a tight crop or was stored without landmarks");
            }
            Set<String> ignored = new HashSet<>(ignoredColumns);
            int[] indices = featureSchema.findColumnIndices(actual, ignored);
            return ignoredColumns.isEmpty()
                    ? indices
                    : IntStream.range(0, indices.length)
                            .filter(column -> !ignored.contains(featureSchema.getColumnName(column)))
                            .map(column -> indices[column])
                            .toArray();
        }

        /** Returns whether the view's classifier reads its {@linkplain SequenceDescriptors.ViewDescriptors#signals signals}. */
        public boolean hasSignals() {
            return descriptorType == DescriptorType.MULTI_SCALE;
        }

        /** Returns the frame rate of the view's signals. A fast signal keeps its own, because downsampling would remove its content. */
        public double selectSignalRate(double commonRate) {
            return frameRate >= MIN_FAST_RATE_RATIO * commonRate ? frameRate : commonRate;
        }

        public List<VideoTerm> videoTerms() {
            return descriptorType.selectVideoTerms(usedFeatureCount());
        }

        /** Returns the number of features per frame that the view contributes to fusion. */
        public int descriptorFeatureCount() {
            return descriptorType.countOutputFeatures(usedFeatureCount());
        }
    }

    /**
     * Infers the schema from training sequences, each of which maps view names to clips. A view that occurs in no
     * sequence is omitted. The common frame rate is {@link #DEFAULT_FRAME_RATE}, clamped to the range of the views'
     * median frame rates.
     *
     * @param statedRates the frames per second of some views, which applies if none of the view's clips is timed
     * @param hasViewClassifiers whether tables have axis groups, and {@link DescriptorType#MOTION_GRID} has more than
     *     the box if most clips allow it
     */
    public static InputSchema fit(
            List<Map<String, Clip>> sequences,
            SortedMap<String, DescriptorType> descriptorTypesByView,
            Map<String, Double> statedRates,
            boolean hasViewClassifiers) {
        Set<String> viewNames = descriptorTypesByView.keySet();
        Set<String> timedViewNames = viewNames.stream()
                .filter(name -> collectViewClips(sequences, name).stream().anyMatch(Clip::isTimed))
                .collect(Collectors.toSet());
        List<View> views = new ArrayList<>();
        descriptorTypesByView.forEach((name, descriptorType) -> {
            List<Clip> clips = collectViewClips(sequences, name);
            if (!clips.isEmpty()) {
                FeatureSchema featureSchema = descriptorType.viewKind() == ViewKind.VIDEO
                        ? selectVideoSchema(name, descriptorType, clips, hasViewClassifiers)
                        : selectTableSchema(clips);
                boolean isMeasured = timedViewNames.contains(name);
                Double statedRate = isMeasured ? null : statedRates.get(name);
                double frameRate = statedRate != null
                        ? statedRate
                        : roundFrameRate(Median.of(sequences.stream()
                                .filter(sequence -> sequence.containsKey(name))
                                .mapToDouble(sequence ->
                                        estimateFrameRate(name, sequence, viewNames, timedViewNames, statedRates))
                                .filter(estimate -> estimate > 0 && Double.isFinite(estimate))));
                View view = new View(
                        name,
                        featureSchema,
                        findIgnoredColumns(featureSchema, clips),
                        descriptorType,
                        isMeasured || statedRate != null,
                        frameRate,
                        List.of());
                views.add(
                        hasViewClassifiers && featureSchema.kind() == ViewKind.TABLE
                                ? addAxisGroups(view, clips)
                                : view);
            }
        });
        DoubleSummaryStatistics rates =
                views.stream().mapToDouble(View::frameRate).summaryStatistics();
        return new InputSchema(
                List.copyOf(views), Math.min(rates.getMax(), Math.max(rates.getMin(), DEFAULT_FRAME_RATE)));
    }

    public List<String> viewNames() {
        return views.stream().map(View::name).toList();
    }

    /** Returns whether the frame rates are per real second. Otherwise, only their ratios are known. */
    public boolean hasKnownRate() {
        return views.stream().anyMatch(View::timed);
    }

    /**
     * Returns the table columns that are constant within every clip, unless all are. Such a column describes the recording,
     * like a label or an id, and not the movement.
     */
    private static List<String> findIgnoredColumns(FeatureSchema schema, List<Clip> clips) {
        BitSet constantColumns = new BitSet();
        constantColumns.set(0, schema.featureCount(), schema.kind() == ViewKind.TABLE);
        for (int i = 0; i < clips.size() && !constantColumns.isEmpty(); i++) {
            constantColumns.and(clips.get(i).findConstantColumnIndices(schema));
        }
        return constantColumns.cardinality() == schema.featureCount()
                ? List.of()
                : constantColumns.stream().mapToObj(schema::getColumnName).toList();
    }

    private static View addAxisGroups(View view, List<Clip> clips) {
        List<FMatrixRMaj> samples = Indices.sampleEvenly(clips, AxisGroupDetector.SAMPLE_CLIP_COUNT).stream()
                .map(clip -> clip.selectFrames(view, AxisGroupDetector.SAMPLE_FRAME_COUNT))
                .toList();
        List<String> names = view.featureSchema.featureNames().isEmpty() ? List.of() : view.listUsedColumnNames();
        return new View(
                view.name,
                view.featureSchema,
                view.ignoredColumns,
                view.descriptorType,
                view.timed,
                view.frameRate,
                AxisGroupDetector.detectGroups(names, samples));
    }

    /** Estimates a view's frame rate from one sequence. Returns NaN for an untimed clip of a timed view. */
    private static double estimateFrameRate(
            String viewName,
            Map<String, Clip> sequence,
            Set<String> viewNames,
            Set<String> timedViewNames,
            Map<String, Double> statedRates) {
        Clip clip = Objects.requireNonNull(sequence.get(viewName));
        if (timedViewNames.contains(viewName)) {
            return clip.isTimed() ? clip.frameIntervalCount() / clip.duration() : Double.NaN;
        }
        ClockAlignment alignment = new ClockAlignment(selectClips(sequence, timedViewNames).stream()
                .filter(Clip::isTimed)
                .toList());
        if (!alignment.isEmpty()) {
            return clip.frameIntervalCount() / alignment.computeDurationSeconds();
        }
        OptionalDouble statedSeconds = statedRates.entrySet().stream()
                .filter(rate -> sequence.containsKey(rate.getKey()))
                .mapToDouble(rate ->
                        Objects.requireNonNull(sequence.get(rate.getKey())).frameIntervalCount() / rate.getValue())
                .max();
        if (statedSeconds.isPresent()) {
            return clip.frameIntervalCount() / statedSeconds.getAsDouble();
        }
        DoubleSummaryStatistics intervalCounts = selectClips(sequence, viewNames).stream()
                .mapToDouble(Clip::frameIntervalCount)
                .summaryStatistics();
        return DEFAULT_FRAME_RATE
                * clip.frameIntervalCount()
                / Math.max(intervalCounts.getMin(), MIN_RELATIVE_FRAME_COUNT * intervalCounts.getMax());
    }

    /**
     * Rounds to two significant digits, so that cross-validation folds get equal schemas despite timestamp jitter and
     * can reuse each other's descriptors. NaN, which means that there is no estimate, becomes the default rate.
     */
    private static double roundFrameRate(double rate) {
        return Double.isNaN(rate)
                ? DEFAULT_FRAME_RATE
                : BigDecimal.valueOf(rate).round(new MathContext(2)).doubleValue();
    }

    private static List<Clip> collectViewClips(List<Map<String, Clip>> sequences, String viewName) {
        return sequences.stream()
                .map(sequence -> sequence.get(viewName))
                .filter(Objects::nonNull)
                .toList();
    }

    private static List<Clip> selectClips(Map<String, Clip> sequence, Collection<String> viewNames) {
        return viewNames.stream().map(sequence::get).filter(Objects::nonNull).toList();
    }

    /** A schema with column names is preferred to a schema without them. */
    private static FeatureSchema selectTableSchema(List<Clip> clips) {
        return clips.stream()
                .map(Clip::preferredSchema)
                .min(Comparator.comparing(schema -> schema.featureNames().isEmpty()))
                .orElseThrow();
    }

    private static FeatureSchema selectVideoSchema(
            String viewName, DescriptorType descriptorType, List<Clip> clips, boolean usesAllTerms) {
        List<PersonPresence> presences = clips.stream().map(Clip::findPerson).toList();
        int foundCount = Collections.frequency(presences, PersonPresence.FOUND);
        if (descriptorType == DescriptorType.POSE && foundCount == 0) {
            throw new BadInputException(
                    "the pose descriptor requires a person in full frames, but none was found in view '%s'; use motion-grid",
                    viewName);
        }
        VideoTerm lastTerm = VideoTerm.BOX;
        if (descriptorType == DescriptorType.POSE || (usesAllTerms && 2 * foundCount >= clips.size())) {
            lastTerm = VideoTerm.LANDMARKS;
        } else if (2 * Collections.frequency(presences, PersonPresence.NOT_FOUND) > clips.size()) {
            // The few detections are probably false.
            lastTerm = VideoTerm.FRAME;
        }
        return new FeatureSchema(
                ViewKind.VIDEO,
                descriptorType == DescriptorType.RADIAL ? RadialDescriptor.FEATURE_COUNT : lastTerm.getStoredEnd(),
                List.of());
    }
}
