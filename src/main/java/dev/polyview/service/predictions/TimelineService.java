package dev.polyview.service.predictions;

import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.models.ModelVersion;
import dev.polyview.service.recordings.StoredViewFiles;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** Submits timeline jobs, and reads their results. */
@Service
class TimelineService {
    private final ModelRegistry registry;
    private final RecognizerCache recognizers;
    private final TimelineJob timelineJob;
    private final TimelineRepository timelines;
    private final BlobStore blobs;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    TimelineService(
            ModelRegistry registry,
            RecognizerCache recognizers,
            TimelineJob timelineJob,
            TimelineRepository timelines,
            BlobStore blobs,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.registry = registry;
        this.recognizers = recognizers;
        this.timelineJob = timelineJob;
        this.timelines = timelines;
        this.blobs = blobs;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    JobStatus submitTimeline(
            Caller caller, IdempotencyToken token, String reference, Function<TempFiles, UploadedViews> bodyParser) {
        ModelVersion model = registry.resolveModel(caller, reference);
        try (TempFiles tempFiles = new TempFiles()) {
            return submitJob(caller, token, model, bodyParser.apply(tempFiles));
        }
    }

    /** Returns a timeline of any version of the referenced model. */
    Timeline getTimeline(Caller caller, String reference, UUID id) {
        String name = registry.resolveModel(caller, reference).name();
        return timelines
                .findById(id)
                .filter(stored -> registry.isVersionOf(stored.modelVersionId(), name))
                .orElseThrow(() -> new NotFoundException("timeline", id))
                .timeline();
    }

    private JobStatus submitJob(Caller caller, IdempotencyToken token, ModelVersion model, UploadedViews upload) {
        upload.requireOnlyFields();
        recognizers.getRecognizer(model).requireKnownViews(upload.views());
        Map<Path, BlobContent> contents = new HashMap<>();
        TimelineJob.Parameters parameters = new TimelineJob.Parameters(
                model.reference(),
                upload.files().stream()
                        .map(file -> StoredViewFiles.of(
                                file,
                                path -> contents.computeIfAbsent(path, BlobContent::of)
                                        .hash()))
                        .toList());
        return idempotency.executeOnce(token, parameters, JobStatus.class, () -> {
            JobStatus job = jobQueue.submit(caller, timelineJob, parameters);
            blobs.put(job.id(), contents.values());
            return job;
        });
    }
}
