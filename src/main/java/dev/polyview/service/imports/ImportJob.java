package dev.polyview.service.imports;

import dev.polyview.engine.TaskContext;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.jobs.JobHandler;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Stages an archive's files, and commits their sequences when the job publishes. */
@Component
class ImportJob implements JobHandler<ImportParameters> {
    static final String KIND = "import";

    private final BlobStore blobs;
    private final FeatureStore featureStore;
    private final ImportCommitter committer;
    private final ImportReportRepository reports;
    private final MemoryBudget budget;

    ImportJob(
            BlobStore blobs,
            FeatureStore featureStore,
            ImportCommitter committer,
            ImportReportRepository reports,
            MemoryBudget budget) {
        this.blobs = blobs;
        this.featureStore = featureStore;
        this.committer = committer;
        this.reports = reports;
        this.budget = budget;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Class<ImportParameters> parametersType() {
        return ImportParameters.class;
    }

    @Override
    public Subject getSubject(ImportParameters parameters) {
        return Subject.ofDataset(parameters.dataset());
    }

    @Override
    public Supplier<Result> run(UUID jobId, ImportParameters parameters, TaskContext context) {
        StagedImport stagedImport;
        try (TempFiles tempFiles = new TempFiles();
                ImportArchive archive = ImportArchive.open(
                        tempFiles.write(out -> parameters.parts().forEach(part -> blobs.copyTo(part, out))))) {
            FileStager stager = new FileStager(featureStore, jobId, parameters.keepOriginals() && !parameters.dryRun());
            stagedImport = new ArchiveImporter(
                            archive, ImportManifest.of(archive, parameters.pattern()), stager, parameters.idle())
                    .stageAll(budget, context);
        }
        return () -> {
            ImportCommitter.Outcome outcome = committer.commit(
                    parameters.datasetId(), parameters.dataset(), stagedImport, parameters.toMergeOptions());
            reports.insert(jobId, outcome.datasetId(), outcome.report());
            return new Result(jobId.toString(), "/v1/datasets/%s/imports/%s".formatted(parameters.dataset(), jobId));
        };
    }
}
