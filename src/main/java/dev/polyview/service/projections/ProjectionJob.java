package dev.polyview.service.projections;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.ModelFile;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.jobs.JobHandler;
import dev.polyview.service.snapshots.Snapshot;
import dev.polyview.service.snapshots.SnapshotLoader;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Fits a projection, and stores it with a sample of its fused frames. */
@Component
class ProjectionJob implements JobHandler<ProjectionJob.Parameters> {
    record Parameters(String name, Snapshot source, Recipe recipe, long seed) {}

    private final SnapshotLoader snapshotLoader;
    private final ProjectionRepository projections;
    private final BlobStore blobs;

    ProjectionJob(SnapshotLoader snapshotLoader, ProjectionRepository projections, BlobStore blobs) {
        this.snapshotLoader = snapshotLoader;
        this.projections = projections;
        this.blobs = blobs;
    }

    @Override
    public String kind() {
        return "projection";
    }

    @Override
    public Class<Parameters> parametersType() {
        return Parameters.class;
    }

    @Override
    public Subject getSubject(Parameters parameters) {
        return Subject.ofDataset(parameters.source.dataset());
    }

    @Override
    public Supplier<Result> run(UUID jobId, Parameters parameters, TaskContext context) {
        try (SnapshotLoader.LoadedSnapshot loadedSnapshot =
                snapshotLoader.load(parameters.source, parameters.recipe, /* requestedFits= */ 1, context)) {
            return fit(parameters, loadedSnapshot.sequences().withClips(), context);
        }
    }

    private Supplier<Result> fit(Parameters parameters, TrainingSet trainingSet, TaskContext context) {
        Projection projection = Projection.fit(trainingSet, parameters.recipe, parameters.seed, context);
        BlobContent file = BlobContent.of(ModelFile.write(projection));
        BlobContent sample =
                BlobContent.of(JsonMapper.shared().writeValueAsBytes(FrameSample.of(projection, trainingSet, context)));
        return () -> {
            StoredProjection stored = new StoredProjection(
                    ProjectionDescription.of(parameters.name, parameters.source, projection),
                    file.hash(),
                    sample.hash());
            try {
                projections.saveAndFlush(stored);
            } catch (DataIntegrityViolationException _) {
                throw ConflictException.ofDuplicateName("projection", parameters.name);
            }
            projections.setLineage(
                    stored.id(),
                    Lineage.of(parameters.source.dataset(), projection).toArray(String[]::new));
            blobs.put(stored.id(), List.of(file, sample));
            return new Result(parameters.name, "/v1/projections/" + parameters.name);
        };
    }
}
