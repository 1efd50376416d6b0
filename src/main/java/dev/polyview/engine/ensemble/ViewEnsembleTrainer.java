package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.engine.ensemble.TableFeatureCache.MappedClips;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.io.ViewKind;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** Fits a {@link ViewEnsemble}. */
public final class ViewEnsembleTrainer {
    private static final int MAX_CALIBRATION_SEQUENCES = 4000;

    /** A table with this many columns needs more units to cover them. */
    private static final int MIN_WIDE_COLUMN_COUNT = 32;

    /** {@code tableSeed} is the same in all folds, so that they can share their tables' features. */
    public record Seeds(long cameraSeed, long tableSeed) {}

    private final InputSchema schema;
    private final EnsembleTrainingData trainingData;
    private final int unitCount;
    private final Seeds seeds;
    private final TableFeatureCache tableFeatures;
    private final int sequenceCount;
    private final SortedMap<Integer, List<ViewExample>> examplesByView = new TreeMap<>();
    private final List<Integer> jointSequenceIndices;

    private ViewEnsembleTrainer(
            InputSchema schema,
            EnsembleTrainingData trainingData,
            int unitCount,
            Seeds seeds,
            TableFeatureCache tableFeatures) {
        this.seeds = seeds;
        this.tableFeatures = tableFeatures;
        this.schema = schema;
        this.trainingData = trainingData;
        this.unitCount = unitCount;
        sequenceCount = trainingData.labels().size();
        IntStream.range(0, schema.views().size())
                .forEach(view -> examplesByView.put(view, trainingData.getExamples(view)));
        examplesByView.values().removeIf(List::isEmpty);
        jointSequenceIndices = JointTerm.selectSequences(List.copyOf(examplesByView.values()), sequenceCount);
    }

    public static ViewEnsemble fit(
            InputSchema schema,
            EnsembleTrainingData trainingData,
            int unitCount,
            Seeds seeds,
            TableFeatureCache tableFeatures,
            TaskContext context) {
        return new ViewEnsembleTrainer(schema, trainingData, unitCount, seeds, tableFeatures).fit(context);
    }

    /** Returns the number of random features of one term, without mirror augmentation. */
    public static int computeFeatureCount(int unitCount, FeatureSchema columns) {
        return TemporalPooling.OUTPUTS_PER_UNIT * countUnitsPerTerm(unitCount, columns);
    }

    private static int countUnitsPerTerm(int unitCount, FeatureSchema columns) {
        if (columns.kind() == ViewKind.VIDEO) {
            return 2 * unitCount;
        }
        return columns.featureCount() >= MIN_WIDE_COLUMN_COUNT ? unitCount : Math.ceilDiv(unitCount, 2);
    }

    /** Returns the distance between the training sequences whose held-out scores are stored. */
    static int computeCalibrationStride(int sequenceCount) {
        return Math.ceilDiv(sequenceCount, MAX_CALIBRATION_SEQUENCES);
    }

    private ViewEnsemble fit(TaskContext context) {
        // Cameras with the same terms have comparable features, so they are trained together.
        Map<String, List<Integer>> viewGroups = examplesByView.keySet().stream()
                .collect(Collectors.groupingBy(this::selectGroupKey, TreeMap::new, Collectors.toList()));
        List<JointTerm.ViewInput> views = context
                .map(List.copyOf(viewGroups.values()), group -> {
                    List<JointTerm.ViewInput> fitted = fitGroup(group, context);
                    context.reportProgress(1.0 / viewGroups.size());
                    return fitted;
                })
                .stream()
                .flatMap(List::stream)
                .toList();
        int stride = computeCalibrationStride(sequenceCount);
        return new ViewEnsemble(
                views.stream().map(JointTerm.ViewInput::classifier).toList(),
                jointSequenceIndices.isEmpty()
                        ? null
                        : JointTerm.fit(views, jointSequenceIndices, sequenceCount, context),
                IntStream.iterate(0, i -> i < sequenceCount, i -> i + stride)
                        .mapToObj(trainingData.labels()::get)
                        .toList(),
                EnsembleSettings.DEFAULT);
    }

    private List<JointTerm.ViewInput> fitGroup(List<Integer> viewIndices, TaskContext context) {
        List<List<ViewExample>> examples = viewIndices.stream()
                .map(view -> requireNonNull(examplesByView.get(view)))
                .toList();
        List<Standardizer> standardizers = viewIndices.stream()
                .map(view -> Standardizer.fit(trainingData.actorPartitions(), view, /* toUnitVariance= */ true))
                .toList();
        List<ViewDescriptors> clips =
                examples.stream().flatMap(List::stream).map(ViewExample::clip).toList();
        InputSchema.View view = schema.views().get(viewIndices.getFirst());
        boolean isVideo = !view.videoTerms().isEmpty();
        int unitsPerTerm = countUnitsPerTerm(unitCount, view.featureSchema());
        int termCount;
        MappedClips mapped;
        if (isVideo) {
            termCount = view.videoTerms().size();
            RandomFeatureMap cameraMap = new RandomFeatureSampler(
                            clips, RandomFeatureSampler.createRandom(seeds.cameraSeed, viewIndices.getFirst()))
                    .sampleForCameras(view.videoTerms(), standardizers, unitsPerTerm);
            mapped = new MappedClips(cameraMap, cameraMap.transform(clips, /* rotations= */ List.of(), context));
        } else {
            List<TableTerm> terms = TableTerm.selectTerms(view, clips.size());
            termCount = terms.size();
            mapped = tableFeatures.computeFeatures(
                    schema, viewIndices.getFirst(), trainingData, terms, unitsPerTerm, seeds.tableSeed, context);
        }
        RandomFeatureMap featureMap = mapped.featureMap();
        FMatrixRMaj features = mapped.features();
        TermNormalizer normalizer = isVideo ? null : TermNormalizer.fit(features, termCount);
        if (normalizer != null) {
            normalizer.normalize(features);
        }
        List<ViewClassifierTrainer.ViewFit> fits = new ViewClassifierTrainer(
                        featureMap,
                        features,
                        termCount,
                        examples,
                        trainingData.labelCount(),
                        !jointSequenceIndices.isEmpty())
                .train(context);
        return context.map(
                viewIndices.size(),
                i -> new JointTerm.ViewInput(
                        ViewClassifier.of(
                                featureMap,
                                normalizer,
                                fits.get(i).ridgeFit(),
                                ViewAnomalyDetector.fit(standardizers.get(i), examples.get(i), context),
                                examples.get(i),
                                sequenceCount,
                                computeCalibrationStride(sequenceCount),
                                EnsembleSettings.DEFAULT),
                        examples.get(i),
                        fits.get(i).terms()));
    }

    /** The keys sort cameras first, and then tables by index. */
    private String selectGroupKey(int view) {
        List<VideoTerm> terms = schema.views().get(view).videoTerms();
        return terms.isEmpty() ? "table %04d".formatted(view) : "camera " + terms;
    }
}
