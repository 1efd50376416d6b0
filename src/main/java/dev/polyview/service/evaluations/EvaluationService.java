package dev.polyview.service.evaluations;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.validation.CrossValidation;
import dev.polyview.engine.validation.Protocol;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.models.ModelDescription;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.models.ModelVersion;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recipes.RecipeResolver;
import dev.polyview.service.security.Caller;
import dev.polyview.service.snapshots.SnapshotService;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Resolves evaluation requests into jobs, and reads and deletes their reports. */
@Service
class EvaluationService {

    private static final String LATEST_SUFFIX = "@latest";

    private final EvaluationRepository evaluations;
    private final EvaluationJob evaluationJob;
    private final ModelRegistry registry;
    private final BlobStore blobs;
    private final SnapshotService snapshotService;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    EvaluationService(
            EvaluationRepository evaluations,
            EvaluationJob evaluationJob,
            ModelRegistry registry,
            BlobStore blobs,
            SnapshotService snapshotService,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.evaluations = evaluations;
        this.evaluationJob = evaluationJob;
        this.registry = registry;
        this.blobs = blobs;
        this.snapshotService = snapshotService;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    JobStatus submitEvaluation(Caller caller, IdempotencyToken token, EvaluationRequest request) {
        return idempotency.executeOnce(token, request, JobStatus.class, () -> submitJob(caller, request));
    }

    Page<EvaluationSummary> listEvaluations(Caller caller, @Nullable String dataset, PageParameters paging) {

        if (dataset != null) {
            caller.requireDatasetAccess(dataset);
        }
        List<EvaluationSummary> rows = dataset == null && !caller.restricted()
                ? evaluations.findByComparisonIdIsNullAndPositionLessThanOrderByPositionDesc(
                        paging.beforePosition(), paging.queryLimit())
                : evaluations.findByComparisonIdIsNullAndDatasetInAndPositionLessThanOrderByPositionDesc(
                        dataset == null ? caller.datasets() : List.of(NameRules.validateName("dataset", dataset)),
                        paging.beforePosition(),
                        paging.queryLimit());
        return paging.toPage(rows, EvaluationSummary::position, Function.identity());
    }

    EvaluationReport getReport(Caller caller, String reference) {
        return getEvaluation(caller, reference).report();
    }

    void deleteEvaluation(Caller caller, UUID id) {
        evaluations.delete(getEvaluation(caller, id.toString()));
    }

    private Evaluation getEvaluation(Caller caller, String reference) {
        Optional<Evaluation> match;
        try {
            match = reference.endsWith(LATEST_SUFFIX)
                    ? evaluations.findFirstByComparisonIdIsNullAndDatasetOrderByPositionDesc(
                            reference.substring(0, reference.length() - LATEST_SUFFIX.length()))
                    : evaluations.findById(UUID.fromString(reference));
        } catch (IllegalArgumentException exception) {
            match = Optional.empty();
        }
        Evaluation evaluation = match.orElseThrow(() -> new NotFoundException("evaluation", reference));
        caller.requireDatasetAccess(evaluation.dataset());
        return evaluation;
    }

    private JobStatus submitJob(Caller caller, EvaluationRequest request) {

        ModelVersion model = request.model() == null
                ? null
                : registry.resolveModel(caller, NameRules.validateName("model", request.model()));
        JobStatus job = jobQueue.submit(
                caller,
                evaluationJob,
                resolveParameters(
                        request,
                        snapshotService.createSnapshot(
                                caller, request.dataset(), request.select(), request.excludeActors()),
                        model));
        if (model != null) {
            blobs.addOwnership(job.id(), List.of(model.fileHash()));
        }
        return job;
    }

    private EvaluationParameters resolveParameters(
            EvaluationRequest request, SnapshotService.SnapshotSummary summary, @Nullable ModelVersion storedModel) {
        EvaluationTask task = requireNonNullElse(request.task(), EvaluationTask.CLASSIFICATION);
        if (request.gate() != null) {
            request.gate().requireThresholdsFor(task);
        }
        if (task == EvaluationTask.TIMELINE && requireNonNullElse(request.restarts(), 1) > 1) {
            throw new BadInputException("restarts must be 1 for task timeline, but is %d", request.restarts());
        }
        if (storedModel == null) {
            Recipe resolved = RecipeResolver.resolve(request.recipe(), summary);
            CrossValidation crossValidation = new CrossValidation(
                    resolved,
                    ProtocolRequest.resolve(request.protocol(), summary),
                    requireNonNullElse(request.seed(), 0L),
                    requireNonNullElse(request.restarts(), 1),
                    resolveTestViews(request, resolved.descriptors().keySet()));
            return new EvaluationParameters(task, summary.snapshot(), crossValidation, null, request.gate());
        }
        if (Stream.of(request.recipe(), request.protocol(), request.restarts(), request.seed())
                .anyMatch(Objects::nonNull)) {
            throw new BadInputException("model cannot be combined with recipe, protocol, restarts or seed");
        }
        ModelDescription description = registry.getDescription(storedModel);
        List<String> commonViews = description.views().stream()
                .filter(summary.views().keySet()::contains)
                .toList();
        if (commonViews.isEmpty()) {
            throw new BadInputException(
                    "the model has the views %s, but the dataset has %s",
                    description.views(), summary.views().keySet());
        }
        summary.requireFeaturesFor(description.recipe());
        CrossValidation crossValidation = new CrossValidation(
                description.recipe(),
                Protocol.LEAVE_ONE_ACTOR_OUT,
                description.seed(),
                1,
                resolveTestViews(request, commonViews));
        return new EvaluationParameters(
                task,
                summary.snapshot(),
                crossValidation,
                new EvaluationParameters.ModelToScore(storedModel.reference(), storedModel.fileHash()),
                request.gate());
    }

    private static Set<String> resolveTestViews(EvaluationRequest request, Collection<String> views) {
        Set<String> testViews = Set.copyOf(request.testViews() == null ? views : request.testViews());
        RecipeResolver.requireKnownViews("testViews", testViews, views);
        return testViews;
    }
}
