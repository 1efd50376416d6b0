package dev.polyview.engine.recognition;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.ensemble.EnsembleTrainingData;
import dev.polyview.engine.ensemble.HcrfValidation;
import dev.polyview.engine.ensemble.ViewEnsemble;
import dev.polyview.engine.ensemble.ViewEnsembleTrainer;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.hcrf.Hcrf;
import dev.polyview.engine.hcrf.HcrfExample;
import dev.polyview.engine.hcrf.HcrfTrainer;
import dev.polyview.engine.instant.InstantExample;
import dev.polyview.engine.instant.InstantModel;
import dev.polyview.engine.instant.InstantTrainer;
import dev.polyview.engine.range.InputLimits;
import dev.polyview.engine.repetition.RepetitionModel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** The entry point for training. A model is a deterministic function of the training set, the recipe and the seed. */
public final class ModelTrainer {
    /** With shared hidden states, the HCRF's memory is cubic in the label count. */
    public static final int MAX_LABELS = 200;

    private static final int ENSEMBLE_SEED_STREAM = -2;

    private static final int INSTANT_SEED_STREAM = -3;
    private static final double UNKNOWN_THRESHOLD = 0.5;
    private static final double MIN_PERSON_FRACTION = 0.75;
    private static final double PROJECTION_PROGRESS = 0.5;

    private static final double INSTANT_PROGRESS = 0.5;

    private ModelTrainer() {}

    /** Fits a projection and the classifiers. Sequences without clips are ignored. */
    public static Model train(TrainingSet trainingSet, Recipe recipe, long seed, TaskContext context) {
        TrainingSet training = trainingSet.withClips();
        requireValidLabelCount(training.labels());
        Projection projection = Projection.fit(training, recipe, seed, context.createSubtask(PROJECTION_PROGRESS));
        return train(training, projection, recipe, seed, context.createSubtask(1 - PROJECTION_PROGRESS));
    }

    /** Fits the classifiers on an existing projection, so only the recipe's classifier settings apply. */
    public static Model train(
            TrainingSet trainingSet, Projection projection, Recipe recipe, long seed, TaskContext context) {
        TrainingSet training = trainingSet.withClips();
        requireValidLabelCount(training.labels());
        Model model = trainRestarts(
                        training,
                        projection,
                        recipe,
                        seed,
                        /* restartCount= */ 1,
                        context.createSubtask(1 - INSTANT_PROGRESS))
                .getFirst();
        ActionStatistics statistics = ActionStatistics.compute(training, projection.schema(), context);
        List<RepetitionModel.Example> examples = training.sequences().stream()
                .map(sequence ->
                        new RepetitionModel.Example(model.labels().indexOf(sequence.label()), sequence.clips()))
                .toList();
        return model.withContinuousParts(
                statistics,
                fitInstants(training, model, statistics, context.createSubtask(INSTANT_PROGRESS)),
                RepetitionModel.fit(
                        projection.schema(), examples, model.labels().size(), context));
    }

    private static @Nullable InstantModel fitInstants(
            TrainingSet training, Model model, ActionStatistics statistics, TaskContext context) {
        InputSchema schema = model.projection().schema();
        if (model.viewEnsemble() == null || MotionContextsByView.areRequiredFor(schema)) {
            return null;
        }
        List<InstantExample> examples = training.sequences().stream()
                .map(sequence -> new InstantExample(
                        schema, sequence.actor(), model.labels().indexOf(sequence.label()), sequence.clips()))
                .toList();
        return new InstantTrainer(
                        schema,
                        examples,
                        model.personViews(),
                        model.labels().size(),
                        statistics.selectStepGrid(schema),
                        training.deriveSeed(model.seed(), INSTANT_SEED_STREAM))
                .fit(context);
    }

    /** Throws a {@link BadInputException} unless there are 2 to {@link #MAX_LABELS} labels. */
    public static void requireValidLabelCount(List<String> labels) {
        if (labels.size() < 2) {
            throw new BadInputException(
                    "training requires at least two labels, but the sequences have only %s", labels);
        }
        if (labels.size() > MAX_LABELS) {
            throw new BadInputException("label count %d exceeds the maximum of %d", labels.size(), MAX_LABELS);
        }
    }

    /**
     * Returns a model for each restart, without the parts of continuous recognition. The models differ only in the HCRF's initial weights
     * and minibatch order.
     */
    public static List<Model> trainRestarts(
            TrainingSet training,
            Projection projection,
            Recipe recipe,
            long seed,
            int restartCount,
            TaskContext context) {
        InputSchema schema = projection.schema();
        List<ActorPartition> partitions = context.map(
                training.getPartitions(schema, context),
                partition -> projection.motionContexts().appendTo(schema, partition));
        List<String> labels = training.labels();
        List<Integer> labelIndices = training.sequences().stream()
                .map(sequence -> labels.indexOf(sequence.label()))
                .toList();
        double ensembleProgress = recipe.randomUnitCount() == 0 ? 0 : 2.0 / (2 + restartCount);
        EnsembleTrainingData trainingData = new EnsembleTrainingData(partitions, labelIndices, labels.size());
        ViewEnsemble ensemble = recipe.randomUnitCount() == 0
                ? null
                : ViewEnsembleTrainer.fit(
                        schema,
                        trainingData,
                        recipe.randomUnitCount(),
                        new ViewEnsembleTrainer.Seeds(
                                training.deriveSeed(seed, ENSEMBLE_SEED_STREAM), new SplittableRandom(seed).nextLong()),
                        training.tableFeatures(),
                        context.createSubtask(ensembleProgress));
        List<FMatrixRMaj> fused = projection.fuse(
                partitions.stream()
                        .flatMap(partition ->
                                partition.subsample(projection.recipe().maxFrameCount()).sequences().stream())
                        .toList(),
                context);
        List<HcrfExample> examples = IntStream.range(0, fused.size())
                .mapToObj(i -> new HcrfExample(fused.get(i), labelIndices.get(i)))
                .toList();
        List<String> recordingHashes = training.recordingHashes();
        List<String> personViews = schema.viewNames().stream()
                .filter(view -> showsPerson(training, view))
                .toList();
        InputLimits inputLimits = ensemble == null ? InputLimits.NONE : training.fitInputLimits(schema, context);
        HcrfValidation validation = ensemble == null ? null : new HcrfValidation(ensemble, trainingData, examples);
        return context.map(restartCount, restart -> {
            Hcrf hcrf = HcrfTrainer.fit(
                    validation == null ? examples : validation.getTrainingExamples(),
                    labels.size(),
                    recipe.classifier(),
                    training.deriveSeed(seed, restart),
                    context.createSubtask((1 - ensembleProgress) / restartCount));
            return new Model(
                    projection,
                    seed,
                    training.actors(),
                    recordingHashes,
                    labels,
                    hcrf,
                    validation == null ? 1 : validation.selectWeight(hcrf),
                    ensemble,
                    /* actionStatistics= */ null,
                    /* instantModel= */ null,
                    RepetitionModel.NONE,
                    UNKNOWN_THRESHOLD,
                    personViews,
                    inputLimits);
        });
    }

    /** Requires a person in most clips of every label, because a label may be the absence of one. */
    private static boolean showsPerson(TrainingSet training, String view) {
        Map<String, Double> fractionsByLabel = training.sequences().stream()
                .filter(sequence -> sequence.clips().containsKey(view))
                .collect(Collectors.groupingBy(
                        Sequence::label,
                        TreeMap::new,
                        Collectors.averagingDouble(sequence ->
                                requireNonNull(sequence.clips().get(view)).findPerson() == PersonPresence.FOUND
                                        ? 1
                                        : 0)));
        return !fractionsByLabel.isEmpty() && Collections.min(fractionsByLabel.values()) >= MIN_PERSON_FRACTION;
    }
}
