package dev.polyview.service.models;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.jobs.JobHandler;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.snapshots.Snapshot;
import dev.polyview.service.snapshots.SnapshotLoader;
import dev.polyview.service.storage.BlobContent;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Trains a model, and registers it as the next version of its name when the job publishes. */
@Component
class TrainingJob implements JobHandler<TrainingJob.Parameters> {
    record Parameters(
            String name,
            Snapshot source,
            Recipe recipe,
            @Nullable ReusedProjection projection,
            long seed,
            String caller) {}

    /** The job owns the projection's file, so that deleting the projection does not fail the job. */
    record ReusedProjection(String name, String fileHash) {}

    private final SnapshotLoader snapshotLoader;
    private final ModelRegistry registry;
    private final ModelFileService modelFiles;

    TrainingJob(SnapshotLoader snapshotLoader, ModelRegistry registry, ModelFileService modelFiles) {
        this.snapshotLoader = snapshotLoader;
        this.registry = registry;
        this.modelFiles = modelFiles;
    }

    @Override
    public String kind() {
        return "model";
    }

    @Override
    public Class<Parameters> parametersType() {
        return Parameters.class;
    }

    @Override
    public Subject getSubject(Parameters parameters) {
        return new Subject(parameters.source.dataset(), parameters.name);
    }

    @Override
    public Supplier<Result> run(UUID jobId, Parameters parameters, TaskContext context) {
        try (SnapshotLoader.LoadedSnapshot loadedSnapshot =
                snapshotLoader.load(parameters.source, parameters.recipe, /* requestedFits= */ 1, context)) {
            return train(jobId, parameters, loadedSnapshot, context);
        }
    }

    private Supplier<Result> train(
            UUID jobId, Parameters parameters, SnapshotLoader.LoadedSnapshot loadedSnapshot, TaskContext context) {
        Model model = parameters.projection == null
                ? ModelTrainer.train(loadedSnapshot.sequences(), parameters.recipe, parameters.seed, context)
                : ModelTrainer.train(
                        loadedSnapshot.sequences(),
                        modelFiles.loadProjection(parameters.projection.fileHash),
                        parameters.recipe,
                        parameters.seed,
                        context);
        List<String> warnings = new ArrayList<>(model.createWarnings());
        if (!model.projection().schema().hasKnownRate()) {
            warnings.add(
                    "The training files have no timestamps, so inputs must have the same frame rate. State it in recipe.rates to have other rates resampled.");
        }
        warnings.addAll(loadedSnapshot.warnings());
        ModelArtifact artifact = new ModelArtifact(
                Provenance.of(jobId, parameters.caller),
                parameters.source,
                parameters.recipe,
                parameters.projection == null ? null : parameters.projection.name,
                warnings,
                model);
        BlobContent file = modelFiles.serializeModel(artifact);
        return () -> {
            ModelDescription description = registry.register(parameters.name, artifact, file, /* importedBy= */ null);
            return new Result(ModelReference.format(parameters.name, description.version()), description.path());
        };
    }
}
