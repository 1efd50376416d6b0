package dev.polyview.engine.instant;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.ensemble.EnsembleSettings;
import dev.polyview.engine.ensemble.ScoreCalibration;
import dev.polyview.engine.ensemble.ViewClassifier;
import dev.polyview.engine.math.Quantile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** Fits an {@link InstantModel}. A second fit without some actors calibrates it. */
public final class InstantTrainer {
    // A regression's time is quadratic in its units, so there are fewer with many views or little data.
    private static final int TOTAL_UNIT_COUNT = 512;
    private static final int MIN_SHARED_UNIT_COUNT = 128;
    static final int MAX_UNIT_COUNT = 256;
    private static final int MIN_UNIT_COUNT = 96;
    private static final int STEPS_PER_UNIT = 8;

    /** Every third actor is held out, or every third sequence if there is one actor. */
    private static final int HELD_OUT_PERIOD = 3;

    private static final double MIN_MARGIN = 0.01;
    private static final double QUANTILE = 0.9;
    private static final int PRIOR_SEQUENCE_COUNT = 10;

    private final InputSchema schema;
    private final List<InstantExample> examples;
    private final List<String> personViews;
    private final int labelCount;
    private final StepGrid grid;
    private final Random random;
    private final TrainingRecordings recordings;
    private final Set<InstantExample> heldOutExamples;
    private final SortedMap<Integer, InstantScores> heldOutScoresByRow = new TreeMap<>();

    public InstantTrainer(
            InputSchema schema,
            List<InstantExample> examples,
            List<String> personViews,
            int labelCount,
            StepGrid grid,
            long seed) {
        this.schema = schema;
        this.examples = examples;
        this.personViews = personViews;
        this.labelCount = labelCount;
        this.grid = grid;
        random = new Random(seed);
        recordings = new TrainingRecordings(examples, labelCount, grid, random);
        heldOutExamples = selectHeldOut(examples);
    }

    /** Returns null if no view has both held-out instants and others. */
    public @Nullable InstantModel fit(TaskContext context) {
        List<InstantClassifier> classifiers = new ArrayList<>();
        for (int viewIndex = 0; viewIndex < schema.views().size(); viewIndex++) {
            fitView(viewIndex, context).ifPresent(classifiers::add);
            context.reportProgress(1.0 / schema.views().size());
        }
        return classifiers.isEmpty() ? null : calibrateModel(classifiers);
    }

    /** Returns the peak size of the matrices, given the frame count of all sequences. Views are fitted one at a time. */
    public static long estimateFloats(int viewCount, long frameCount) {
        // A step is at least one frame.
        int rowCount = TrainingRecordings.countInstants(frameCount);
        long featureCount = (long) InstantEncoder.WINDOW_COUNT * selectUnitCount(viewCount, frameCount);
        return featureCount * Math.max(2L * rowCount, 3L * rowCount / 2 + 4 * featureCount);
    }

    private static int selectUnitCount(int viewCount, long stepCount) {
        int maxCount = Math.clamp(TOTAL_UNIT_COUNT / Math.max(1, viewCount), MIN_SHARED_UNIT_COUNT, MAX_UNIT_COUNT);
        return Math.clamp(stepCount / STEPS_PER_UNIT, MIN_UNIT_COUNT, maxCount);
    }

    private Optional<InstantClassifier> fitView(int viewIndex, TaskContext context) {
        InputSchema.View view = schema.views().get(viewIndex);
        List<InstantExample> viewExamples =
                examples.stream().filter(example -> example.hasView(view)).toList();
        if (viewExamples.isEmpty()) {
            return Optional.empty();
        }
        int unitCount = selectUnitCount(schema.views().size(), recordings.stepCount);
        FrameUnits units = FrameUnits.sample(view, grid, viewExamples, unitCount, random);
        float[][] featuresByRow = new float[recordings.examplesByRow.size()][];
        recordings.encodeView(
                view,
                cursor -> new InstantEncoder(view, grid, units, personViews.contains(view.name()), cursor),
                (row, features) -> featuresByRow[row] = features,
                context);
        List<Integer> rows = IntStream.range(0, featuresByRow.length)
                .filter(row -> featuresByRow[row] != null)
                .boxed()
                .sorted(Comparator.comparing(this::isHeldOut))
                .toList();
        List<Integer> heldOutRows = rows.stream().filter(this::isHeldOut).toList();
        if (heldOutRows.isEmpty() || heldOutRows.size() == rows.size()) {
            return Optional.empty();
        }

        FMatrixRMaj features = new FMatrixRMaj(rows.size(), InstantEncoder.WINDOW_COUNT * unitCount + 1);
        FMatrixRMaj targets = new FMatrixRMaj(rows.size(), labelCount);
        for (int i = 0; i < rows.size(); i++) {
            System.arraycopy(featuresByRow[rows.get(i)], 0, features.data, i * features.numCols, features.numCols - 1);
            targets.set(i, getLabel(rows.get(i)), 1);
        }
        LabelCentroids centroids = LabelCentroids.fit(
                rows.stream().map(row -> featuresByRow[row]).toList(),
                rows.stream().map(this::getLabel).toList(),
                labelCount,
                unitCount);
        List<double[]> distances = heldOutRows.stream()
                .map(row -> centroids.computeDistances(featuresByRow[row]))
                .toList();
        Arrays.fill(featuresByRow, null);
        InstantRegression regression = InstantRegression.fit(
                features, targets, heldOutRows.size(), InstantEncoder.LIVE_WINDOW_COUNT * unitCount, context);
        FMatrixRMaj scores = regression.heldOutScores();
        double margin = Math.max(
                MIN_MARGIN,
                IntStream.range(0, scores.numRows)
                                .mapToDouble(i -> scores.get(i, getLabel(heldOutRows.get(i))))
                                .average()
                                .orElseThrow()
                        - 1.0 / labelCount);
        for (int i = 0; i < scores.numRows; i++) {
            heldOutScoresByRow.merge(
                    heldOutRows.get(i),
                    new InstantScores(ViewClassifier.copyRow(scores, i), distances.get(i), margin),
                    InstantScores::merge);
        }
        return Optional.of(new InstantClassifier(
                viewIndex, units, regression.weights(), regression.liveWeights(), centroids, margin));
    }

    private InstantModel calibrateModel(List<InstantClassifier> classifiers) {
        List<Integer> rows = List.copyOf(heldOutScoresByRow.keySet());
        List<double[]> scores =
                heldOutScoresByRow.values().stream().map(InstantScores::scores).toList();
        List<Integer> labels = rows.stream().map(this::getLabel).toList();
        return new InstantModel(
                grid.stepSeconds(),
                List.copyOf(classifiers),
                2 * examples.stream().filter(InstantExample::hasContext).count() > examples.size(),
                ScoreCalibration.fitInverseTemperature(scores, labels, EnsembleSettings.DEFAULT),
                computeQuantiles((instant, _) -> instant.computeResidual()),
                computeQuantiles((instant, label) -> instant.distances()[label]));
    }

    /**
     * Returns each label's quantile of a statistic's means over its held-out sequences. The quantile of all labels is a
     * floor, which falls with the label's number of sequences.
     */
    private List<Double> computeQuantiles(ToDoubleBiFunction<InstantScores, Integer> statistic) {
        Map<InstantExample, Double> means = heldOutScoresByRow.entrySet().stream()
                .collect(Collectors.groupingBy(
                        row -> recordings.examplesByRow.get(row.getKey()),
                        Collectors.averagingDouble(
                                row -> statistic.applyAsDouble(row.getValue(), getLabel(row.getKey())))));
        double overall = Quantile.of(means.values().stream().mapToDouble(Double::doubleValue), QUANTILE);
        return IntStream.range(0, labelCount)
                .mapToObj(label -> means.entrySet().stream()
                        .filter(example -> example.getKey().labelIndex == label)
                        .mapToDouble(Map.Entry::getValue)
                        .toArray())
                .map(values -> Math.max(
                        values.length == 0 ? 0 : Quantile.of(Arrays.stream(values), QUANTILE),
                        overall * PRIOR_SEQUENCE_COUNT / Math.max(PRIOR_SEQUENCE_COUNT, values.length)))
                .toList();
    }

    private int getLabel(int row) {
        return recordings.examplesByRow.get(row).labelIndex;
    }

    private boolean isHeldOut(int row) {
        return heldOutExamples.contains(recordings.examplesByRow.get(row));
    }

    private static Set<InstantExample> selectHeldOut(List<InstantExample> examples) {
        List<String> actors =
                examples.stream().map(example -> example.actor).distinct().toList();
        List<InstantExample> byLabel = examples.stream()
                .sorted(Comparator.comparingInt(example -> example.labelIndex))
                .toList();
        return IntStream.range(0, byLabel.size())
                .filter(i -> (actors.size() > 1 ? actors.indexOf(byLabel.get(i).actor) : i) % HELD_OUT_PERIOD == 1)
                .mapToObj(byLabel::get)
                .collect(Collectors.toSet());
    }
}
