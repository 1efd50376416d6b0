package dev.polyview.service.imports;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.config.RequestExecutor;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetService;
import dev.polyview.service.datasets.LabelSpellings;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.recordings.UploadedView;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.retention.ErasedActorService;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Adds one sequence to a dataset within the request, without a job. */
@Service
class SequenceUploadService {

    private final DatasetService datasetService;
    private final ErasedActorService erasedActors;
    private final FeatureStore featureStore;
    private final BlobStore blobs;
    private final ImportCommitter committer;
    private final IdempotencyService idempotency;
    private final RequestExecutor executor;

    SequenceUploadService(
            DatasetService datasetService,
            ErasedActorService erasedActors,
            FeatureStore featureStore,
            BlobStore blobs,
            ImportCommitter committer,
            IdempotencyService idempotency,
            @Qualifier(ResourceConfiguration.DECODING) RequestExecutor executor) {
        this.datasetService = datasetService;
        this.erasedActors = erasedActors;
        this.featureStore = featureStore;
        this.blobs = blobs;
        this.committer = committer;
        this.idempotency = idempotency;
        this.executor = executor;
    }

    /** A sequence's metadata, and the files from which its clips are still to be extracted. */
    record Upload(StagedSequence metadata, UploadedViews views) {}

    /** The query parameters of an upload. */
    record Options(
            boolean replace,
            @Nullable String similarLabels,
            @Nullable List<String> restoreActors) {}

    /** Calls {@code bodyParser} only after the dataset has been found and access has been checked. */
    ImportReport uploadSequence(
            Caller caller,
            IdempotencyToken token,
            String name,
            Options options,
            Function<TempFiles, Upload> bodyParser) {
        Dataset dataset = datasetService.getDataset(caller, name);
        MergeOptions mergeOptions = new MergeOptions(
                options.replace,
                LabelSpellings.Policy.parse(options.similarLabels),
                erasedActors.findErasuresToLift(caller, name, requireNonNullElse(options.restoreActors, List.of())),
                /* dryRun= */ false);
        UUID stagingOwnerId = UUID.randomUUID();
        try (TempFiles tempFiles = new TempFiles()) {
            FileStager stager = new FileStager(featureStore, stagingOwnerId, dataset.keepOriginals());
            StagedSequence sequence = stageSequence(bodyParser.apply(tempFiles), stager);
            return idempotency.executeOnce(
                    token,
                    List.of(dataset.id(), sequence),
                    ImportReport.class,
                    () -> committer
                            .commit(
                                    dataset.id(),
                                    dataset.name(),
                                    StagedImport.of(sequence, stager.getWarnings()),
                                    mergeOptions)
                            .report());
        } finally {
            blobs.release(stagingOwnerId);
        }
    }

    private StagedSequence stageSequence(Upload upload, FileStager stager) {
        List<UploadedView> files = upload.views().files();
        if (files.isEmpty()) {
            throw new BadInputException("the sequence needs a file for at least one view");
        }
        List<String> errors = executor.execute((context, memory) -> {
            stager.stageFiles(files, UploadedViews.reserveExtraction(files, memory, context));
            return stager.getErrors(files);
        });
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
        stager.requireOverlap(files);
        return upload.metadata().withViews(stager.getClips(files));
    }
}
