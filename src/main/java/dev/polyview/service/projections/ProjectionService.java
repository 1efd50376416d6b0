package dev.polyview.service.projections;

import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.recipes.RecipeResolver;
import dev.polyview.service.security.Caller;
import dev.polyview.service.snapshots.SnapshotService;
import dev.polyview.service.storage.BlobOwnerSource;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/** Submits projection jobs, and reads and deletes stored projections. */
@Service
public class ProjectionService implements BlobOwnerSource {

    private final ProjectionRepository projections;
    private final ProjectionJob projectionJob;
    private final SnapshotService snapshotService;
    private final BlobStore blobs;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    ProjectionService(
            ProjectionRepository projections,
            ProjectionJob projectionJob,
            SnapshotService snapshotService,
            BlobStore blobs,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.projections = projections;
        this.projectionJob = projectionJob;
        this.snapshotService = snapshotService;
        this.blobs = blobs;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    /** Looks up a projection, which requires access to the dataset that it was fitted on. */
    public StoredProjection getProjection(Caller caller, String name) {
        StoredProjection projection =
                projections.findByName(name).orElseThrow(() -> new NotFoundException("projection", name));
        caller.requireDatasetAccess(projection.dataset());
        return projection;
    }

    public List<Lineage.Match> findByLineage(List<String> fingerprints) {
        return projections.findByLineage(fingerprints.toArray(String[]::new)).stream()
                .map(projection -> new Lineage.Match(
                        projection.id(),
                        projection.name(),
                        projection.description().createdAt()))
                .toList();
    }

    /** Returns the fingerprints that identify the projections that {@link #findByLineage} matches. */
    public List<String> findProjectionFingerprints(List<String> fingerprints) {
        return projections.findRelatedFingerprints(fingerprints.toArray(String[]::new), Lineage.PROJECTION_PREFIX);
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public void deleteById(UUID id) {
        projections.deleteIfPresent(id);
        blobs.release(id);
    }

    @Override
    public Collection<UUID> selectLiveOwners(Collection<UUID> ownerIds) {
        return projections.selectExistingIds(ownerIds.toArray(UUID[]::new));
    }

    JobStatus submitProjection(Caller caller, IdempotencyToken token, ProjectionRequest request) {
        return idempotency.executeOnce(token, request, JobStatus.class, () -> {
            SnapshotService.SnapshotSummary summary = snapshotService.createSnapshot(
                    caller, request.dataset(), request.select(), request.excludeActors());
            if (projections.findByName(request.name()).isPresent()) {
                throw ConflictException.ofDuplicateName("projection", request.name());
            }

            Recipe recipe = RecipeResolver.resolve(request.recipe(), summary);
            return jobQueue.submit(
                    caller,
                    projectionJob,
                    new ProjectionJob.Parameters(
                            request.name(),
                            summary.snapshot(),
                            recipe,
                            Objects.requireNonNullElse(request.seed(), 0L)));
        });
    }

    Page<ProjectionDescription> listProjections(Caller caller, PageParameters paging) {

        return paging.toPage(
                projections.findPage(paging.afterName(), caller.restricted(), caller.datasets(), paging.queryLimit()),
                StoredProjection::name,
                StoredProjection::description);
    }

    ProjectionDescription describeProjection(Caller caller, String name) {
        return getProjection(caller, name).description();
    }

    FrameSample getFrameSample(Caller caller, String name) {
        byte[] sample = blobs.read(getProjection(caller, name).sampleHash())
                .orElseThrow(() -> new NotFoundException("projection", name));
        return JsonMapper.shared().readValue(sample, FrameSample.class);
    }

    @Transactional
    void deleteProjection(Caller caller, String name) {
        deleteById(getProjection(caller, name).id());
    }
}
