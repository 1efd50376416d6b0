package dev.polyview.service.models;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.projections.ProjectionDescription;
import dev.polyview.service.projections.ProjectionService;
import dev.polyview.service.projections.StoredProjection;
import dev.polyview.service.recipes.RecipeResolver;
import dev.polyview.service.security.Caller;
import dev.polyview.service.snapshots.SnapshotService;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Service;

/** Validates training requests against their dataset, and submits training jobs. */
@Service
class TrainingService {
    private final ProjectionService projectionService;
    private final TrainingJob trainingJob;
    private final SnapshotService snapshotService;
    private final BlobStore blobs;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    TrainingService(
            ProjectionService projectionService,
            TrainingJob trainingJob,
            SnapshotService snapshotService,
            BlobStore blobs,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.projectionService = projectionService;
        this.trainingJob = trainingJob;
        this.snapshotService = snapshotService;
        this.blobs = blobs;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    JobStatus submitTraining(Caller caller, IdempotencyToken token, ModelRequest request) {
        caller.requireModelAccess(request.name());
        return idempotency.executeOnce(token, request, JobStatus.class, () -> submitJob(caller, request));
    }

    private JobStatus submitJob(Caller caller, ModelRequest request) {
        SnapshotService.SnapshotSummary summary =
                snapshotService.createSnapshot(caller, request.dataset(), request.select(), request.excludeActors());
        ModelTrainer.requireValidLabelCount(summary.sequencesWithoutClips().labels());

        long seed = Objects.requireNonNullElse(request.seed(), 0L);
        if (request.projection() == null) {
            return jobQueue.submit(
                    caller,
                    trainingJob,
                    new TrainingJob.Parameters(
                            request.name(),
                            summary.snapshot(),
                            RecipeResolver.resolve(request.recipe(), summary),
                            /* projection= */ null,
                            seed,
                            caller.name()));
        }
        StoredProjection stored = projectionService.getProjection(caller, request.projection());
        ProjectionDescription projection = stored.description();
        requireActorsNotInProjection(projection, summary.snapshot().excludeActors());
        RecipeResolver.requireKnownViews(
                "the projection", projection.views(), summary.views().keySet());
        summary.requireFeaturesFor(projection.recipe());
        TrainingJob.ReusedProjection reusedProjection =
                new TrainingJob.ReusedProjection(projection.name(), stored.fileHash());
        JobStatus job = jobQueue.submit(
                caller,
                trainingJob,
                new TrainingJob.Parameters(
                        request.name(),
                        summary.snapshot(),
                        RecipeResolver.resolveOnProjection(request.recipe(), projection.recipe()),
                        reusedProjection,
                        seed,
                        caller.name()));
        blobs.addOwnership(job.id(), List.of(stored.fileHash()));
        return job;
    }

    private static void requireActorsNotInProjection(ProjectionDescription projection, List<String> excludedActors) {
        List<String> projectionActors =
                projection.actors().stream().map(NameRules::normalizeName).toList();
        List<String> leakedActors = excludedActors.stream()
                .filter(actor -> projectionActors.contains(NameRules.normalizeName(actor)))
                .toList();
        if (!leakedActors.isEmpty()) {
            throw new BadInputException(
                    "projection '%s' was fitted on the excluded actors %s; fit a projection with the same excludeActors",
                    projection.name(), leakedActors);
        }
    }
}
