package dev.polyview.service.imports;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetService;
import dev.polyview.service.datasets.LabelSpellings;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.errors.SizeLimitException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.retention.ErasedActorService;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.UploadBody;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Accepts archives, whole or in parts, and submits their import jobs. */
@Service
class ImportService {

    private static final long MAX_ARCHIVE_BYTES = 16L << 30;

    private static final String SPLIT_ADVICE = "split it into several imports";

    private static final long MAX_PART_BYTES = 64 << 20;

    private final DatasetService datasetService;
    private final ErasedActorService erasedActors;
    private final UploadPartStore partStore;
    private final BlobStore blobs;
    private final ImportJob importJob;
    private final ImportReportRepository reports;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    ImportService(
            DatasetService datasetService,
            ErasedActorService erasedActors,
            UploadPartStore partStore,
            BlobStore blobs,
            ImportJob importJob,
            ImportReportRepository reports,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.datasetService = datasetService;
        this.erasedActors = erasedActors;
        this.partStore = partStore;
        this.blobs = blobs;
        this.importJob = importJob;
        this.reports = reports;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    /** Imports the archive in {@code body}. The parts of {@code options} are ignored. */
    JobStatus importArchive(
            Caller caller, IdempotencyToken token, String name, ImportRequest options, UploadBody body) {

        // The request is validated before the body is read, which may take hours.
        ImportParameters parameters = createParameters(caller, name, options);
        try (TempFiles tempFiles = new TempFiles()) {
            BlobContent archive = BlobContent.of(body.copyTo(tempFiles, MAX_ARCHIVE_BYTES, SPLIT_ADVICE));
            return idempotency.executeOnce(token, List.of(archive.hash(), options), JobStatus.class, () -> {
                JobStatus job = jobQueue.submit(caller, importJob, parameters.withParts(List.of(archive.hash())));
                blobs.put(job.id(), List.of(archive));
                return job;
            });
        }
    }

    ArchivePart uploadPart(Caller caller, String name, UploadBody body) {
        requireAccessAndValidName(caller, name);
        try (TempFiles tempFiles = new TempFiles()) {
            BlobContent part = BlobContent.of(body.copyTo(tempFiles, MAX_PART_BYTES, "send smaller parts"));
            partStore.add(name, part);
            return new ArchivePart(part.hash());
        }
    }

    List<ArchivePart> listParts(Caller caller, String name) {
        requireAccessAndValidName(caller, name);
        return partStore.findPendingParts(name).keySet().stream()
                .map(ArchivePart::new)
                .toList();
    }

    JobStatus importParts(Caller caller, IdempotencyToken token, String name, ImportRequest request) {
        ImportParameters parameters = createParameters(caller, name, request);
        JobStatus submittedJob = idempotency.executeOnce(token, request, JobStatus.class, () -> {
            if (partStore.computeArchiveSize(name, parameters.parts()) > MAX_ARCHIVE_BYTES) {
                throw new SizeLimitException(
                        "the archive exceeds the maximum of %d GB; %s", MAX_ARCHIVE_BYTES >> 30, SPLIT_ADVICE);
            }
            JobStatus job = jobQueue.submit(caller, importJob, parameters);
            blobs.addOwnership(job.id(), parameters.parts());
            return job;
        });
        if (!parameters.dryRun()) {
            partStore.release(name, parameters.parts());
        }
        return submittedJob;
    }

    ImportReport getReport(Caller caller, String name, UUID id) {
        caller.requireDatasetAccess(name);
        return reports.getReport(name, id);
    }

    private ImportParameters createParameters(Caller caller, String name, ImportRequest request) {
        Optional<Dataset> dataset = datasetService.findDataset(caller, name);
        if (dataset.isEmpty() && !Boolean.TRUE.equals(request.create())) {
            throw new NotFoundException("dataset", name);
        }
        requireAccessAndValidName(caller, name);
        return new ImportParameters(
                dataset.map(Dataset::id).orElse(null),
                name,
                dataset.map(Dataset::keepOriginals).orElse(true),
                request.parts(),
                Boolean.TRUE.equals(request.replace()),
                request.pattern() == null ? null : new PathPattern(request.pattern()).toString(),
                requireNonNullElse(request.idle(), List.of()),
                Boolean.TRUE.equals(request.dryRun()),
                LabelSpellings.Policy.parse(request.similarLabels()),
                erasedActors.findErasuresToLift(caller, name, requireNonNullElse(request.restoreActors(), List.of())));
    }

    private static void requireAccessAndValidName(Caller caller, String name) {
        caller.requireDatasetAccess(name);
        if (!name.matches(NameRules.RESOURCE_NAME_PATTERN)) {
            throw new BadInputException("the dataset's name %s", NameRules.RESOURCE_NAME_MESSAGE);
        }
    }
}
