package dev.polyview.service.evaluations;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.continuous.Segmentation;
import dev.polyview.engine.continuous.Segmenter;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.validation.CrossValidation;
import dev.polyview.engine.validation.EvaluationMetrics;
import dev.polyview.engine.validation.TimelineTester;
import dev.polyview.service.config.JobExecutor;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.jobs.JobHandler;
import dev.polyview.service.models.ModelFileService;
import dev.polyview.service.snapshots.SnapshotLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Cross-validates a recipe or scores a stored model. Comparisons and {@link FoldWorker} also use it. */
@Component
public class EvaluationJob implements JobHandler<EvaluationParameters> {

    private final SnapshotLoader snapshotLoader;
    private final EvaluationRepository evaluations;
    private final ModelFileService modelFiles;
    private final FoldQueue foldQueue;
    private final JobExecutor executor;
    private final MemoryBudget budget;

    EvaluationJob(
            SnapshotLoader snapshotLoader,
            EvaluationRepository evaluations,
            ModelFileService modelFiles,
            FoldQueue foldQueue,
            JobExecutor executor,
            MemoryBudget budget) {
        this.snapshotLoader = snapshotLoader;
        this.evaluations = evaluations;
        this.modelFiles = modelFiles;
        this.foldQueue = foldQueue;
        this.executor = executor;
        this.budget = budget;
    }

    @Override
    public String kind() {
        return "evaluation";
    }

    @Override
    public Class<EvaluationParameters> parametersType() {
        return EvaluationParameters.class;
    }

    @Override
    public Subject getSubject(EvaluationParameters parameters) {
        return Subject.ofDataset(parameters.source().dataset());
    }

    @Override
    public Supplier<Result> run(UUID jobId, EvaluationParameters parameters, TaskContext context) {
        EvaluationResult result = evaluate(jobId, /* candidateIndex= */ 0, parameters, context);
        return () -> new Result(jobId.toString(), publish(jobId, result, /* comparisonId= */ null));
    }

    /** {@code candidateIndex} distinguishes the evaluations of one comparison job. */
    public EvaluationResult evaluate(
            UUID jobId, int candidateIndex, EvaluationParameters parameters, TaskContext context) {
        try (SnapshotLoader.LoadedSnapshot loadedSnapshot = load(parameters, context)) {
            return evaluate(new FoldQueue.FoldBatch(jobId, candidateIndex, parameters), loadedSnapshot, context);
        }
    }

    /** Computes folds of another worker's evaluation until none is unclaimed. */
    void computeUnclaimedFolds(FoldQueue.FoldBatch batch, TaskContext context) {
        try (SnapshotLoader.LoadedSnapshot loadedSnapshot = load(batch.parameters(), context)) {
            foldQueue.computeUnclaimedFolds(
                    batch,
                    loadedSnapshot.memory().concurrentFits(),
                    batch.parameters()
                            .crossValidation()
                            .prepareFolds(
                                    loadedSnapshot.sequences(), createTimelineTester(batch.parameters()), context),
                    context);
        }
    }

    private SnapshotLoader.LoadedSnapshot load(EvaluationParameters parameters, TaskContext context) {
        return snapshotLoader.load(
                parameters.source(), parameters.crossValidation().recipe(), executor.coreCount(), context);
    }

    private EvaluationResult evaluate(
            FoldQueue.FoldBatch batch, SnapshotLoader.LoadedSnapshot loadedSnapshot, TaskContext context) {
        EvaluationParameters parameters = batch.parameters();
        CrossValidation crossValidation = parameters.crossValidation();
        List<String> warnings = new ArrayList<>();
        EvaluationMetrics metrics;
        TrainingOverlap trainingOverlap = null;
        if (parameters.model() == null) {
            metrics = crossValidation.run(
                    loadedSnapshot.sequences(),
                    createTimelineTester(parameters),
                    (foldCount, computeFold, foldContext) -> foldQueue.computeAllFolds(
                            batch, foldCount, loadedSnapshot.memory().concurrentFits(), computeFold, foldContext),
                    context);
        } else {
            Model model = modelFiles.loadModel(
                    parameters.model().reference(), parameters.model().fileHash());
            metrics = CrossValidation.evaluateModel(
                    model,
                    loadedSnapshot.sequences(),
                    crossValidation.testViews(),
                    createTimelineTester(parameters),
                    context);
            trainingOverlap = TrainingOverlap.find(
                    model,
                    loadedSnapshot.sequences(),
                    hashes -> snapshotLoader.findCopiesOfRecordings(parameters.source(), hashes));
            warnings.addAll(trainingOverlap.createWarnings());
        }
        if (crossValidation.protocol().shareActors()) {
            warnings.add(
                    "Folds may train on their test actors, so these metrics do not measure accuracy on unseen actors.");
        }
        warnings.addAll(metrics.warnings());
        warnings.addAll(loadedSnapshot.warnings());
        return new EvaluationResult(parameters, metrics, trainingOverlap, warnings);
    }

    private @Nullable TimelineTester createTimelineTester(EvaluationParameters parameters) {
        return parameters.task() == EvaluationTask.TIMELINE ? new TimelineTester(this::findSegments) : null;
    }

    /** The memory of a timeline depends on the trained model, so the job's initial reservation cannot include it. */
    private Segmentation findSegments(Recognizer recognizer, Map<String, Clip> clips, TaskContext context) {
        long heapBytes = Segmenter.estimateBytes(recognizer.model(), clips, executor.coreCount());
        MemoryBudget.requireWithinLimit(heapBytes, budget.capacityBytes());
        return budget.runWithoutQueueing(
                new ExtractionMemory(0, heapBytes, 0), () -> Segmenter.findSegments(recognizer, clips, context));
    }

    /** Stores the report, and returns its API path. */
    public String publish(UUID id, EvaluationResult result, @Nullable UUID comparisonId) {
        evaluations.save(new Evaluation(EvaluationReport.of(id, result), comparisonId));
        return EvaluationResult.formatPath(id);
    }
}
