package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Cross-validation: trains and tests a recipe on each fold of a protocol. A fold classifies its test sequences, and
 * with a {@link TimelineTester} also segments their recordings, for which {@code restartCount} must be 1.
 *
 * @param restartCount the number of classifiers to train in each fold, with different random initialisations and the
 *     same projection
 * @param testViews the views that are used at test time; other views are removed from the test sequences
 */
public record CrossValidation(
        Recipe recipe,
        Protocol protocol,
        long seed,
        @JsonProperty("restarts") int restartCount,
        Set<String> testViews) {
    private static final double PREPARATION_PROGRESS_FRACTION = 0.1;
    private static final double TIMELINE_PROGRESS_FRACTION = 0.2;

    /**
     * Executes folds, locally or on other workers. Results depend on neither the location nor the order of execution.
     */
    @FunctionalInterface
    public interface Scheduler {
        /**
         * Returns the result of {@code foldTask} for each fold index. {@code context} tracks the progress of all folds,
         * each of which accounts for {@code 1 / foldCount}.
         */
        List<FoldResult> runFolds(int foldCount, IntFunction<FoldResult> foldTask, TaskContext context);
    }

    public EvaluationMetrics run(
            TrainingSet dataset, @Nullable TimelineTester timelineTester, Scheduler scheduler, TaskContext context) {
        List<TrainTestSplit> splits = createSplits(dataset, timelineTester);
        return EvaluationMetrics.of(
                scheduler.runFolds(
                        splits.size(),
                        prepareFolds(dataset, splits, timelineTester, context),
                        context.createSubtask(1 - PREPARATION_PROGRESS_FRACTION)),
                splits.stream().mapToInt(split -> split.testSequences().size()).sum());
    }

    /**
     * Precomputes the data that all folds use, and returns a function that runs the fold with a given index. Sequences
     * without clips are included when the folds are formed, so recipes with different views get the same folds.
     */
    public IntFunction<FoldResult> prepareFolds(
            TrainingSet dataset, @Nullable TimelineTester timelineTester, TaskContext context) {
        return prepareFolds(dataset, createSplits(dataset, timelineTester), timelineTester, context);
    }

    private List<TrainTestSplit> createSplits(TrainingSet dataset, @Nullable TimelineTester timelineTester) {
        return protocol.split(dataset, seed).stream()
                .map(split -> timelineTester == null ? split : split.withoutSharedRecordings(dataset))
                .toList();
    }

    private IntFunction<FoldResult> prepareFolds(
            TrainingSet dataset,
            List<TrainTestSplit> splits,
            @Nullable TimelineTester timelineTester,
            TaskContext context) {
        dataset.withClips().precomputePartitions(recipe, context.createSubtask(PREPARATION_PROGRESS_FRACTION));
        return foldIndex -> runFold(
                splits.get(foldIndex),
                timelineTester,
                context.createSubtask((1 - PREPARATION_PROGRESS_FRACTION) / splits.size()));
    }

    /** Evaluates a trained model on {@code testSet}, reporting each actor as one fold. */
    public static EvaluationMetrics evaluateModel(
            Model model,
            TrainingSet testSet,
            Set<String> testViews,
            @Nullable TimelineTester timelineTester,
            TaskContext context) {
        List<FoldResult> folds = context.map(testSet.actors(), actor -> {
            FoldResult fold = FoldResult.testModels(
                    TrainTestSplit.of(testSet, List.of(actor)),
                    List.of(model),
                    testViews,
                    timelineTester,
                    context.createSubtask(0));
            context.reportProgress(1.0 / testSet.actors().size());
            return fold;
        });
        return EvaluationMetrics.of(folds, testSet.sequences().size());
    }

    private FoldResult runFold(TrainTestSplit split, @Nullable TimelineTester timelineTester, TaskContext context) {
        TrainingSet trainingSet = split.trainingSet().withClips();
        List<Model> models = timelineTester == null
                ? trainClassifiers(trainingSet, context)
                : List.of(ModelTrainer.train(
                        trainingSet, recipe, seed, context.createSubtask(1 - TIMELINE_PROGRESS_FRACTION)));
        return FoldResult.testModels(
                split, models, testViews, timelineTester, context.createSubtask(TIMELINE_PROGRESS_FRACTION));
    }

    /** Returns a model for each restart, without the parts that only timelines need. */
    private List<Model> trainClassifiers(TrainingSet trainingSet, TaskContext context) {
        double fusionProgressFraction = 1.0 / (1 + restartCount);
        Projection projection =
                Projection.fit(trainingSet, recipe, seed, context.createSubtask(fusionProgressFraction));
        return ModelTrainer.trainRestarts(
                trainingSet, projection, recipe, seed, restartCount, context.createSubtask(1 - fusionProgressFraction));
    }
}
