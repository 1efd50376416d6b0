package dev.polyview.service.predictions;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.continuous.Segmentation;
import dev.polyview.engine.continuous.Segmenter;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.service.config.JobExecutor;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.config.TaskMemory;
import dev.polyview.service.jobs.JobHandler;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.models.ModelVersion;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.recordings.StoredViewFiles;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Segments an uploaded recording with a stored model. */
@Component
class TimelineJob implements JobHandler<TimelineJob.Parameters> {
    private static final double DECODING_PROGRESS = 0.8;

    /** The job owns the files' blobs, so they are deleted when it finishes. */
    record Parameters(String model, List<StoredViewFiles> views) {}

    private final ModelRegistry registry;
    private final RecognizerCache recognizers;
    private final BlobStore blobs;
    private final TimelineRepository timelines;
    private final MemoryBudget budget;
    private final int coreCount;

    TimelineJob(
            ModelRegistry registry,
            RecognizerCache recognizers,
            BlobStore blobs,
            TimelineRepository timelines,
            MemoryBudget budget,
            JobExecutor executor) {
        this.registry = registry;
        this.recognizers = recognizers;
        this.blobs = blobs;
        this.timelines = timelines;
        this.budget = budget;
        coreCount = executor.coreCount();
    }

    @Override
    public String kind() {
        return "timeline";
    }

    @Override
    public Class<Parameters> parametersType() {
        return Parameters.class;
    }

    @Override
    public Subject getSubject(Parameters parameters) {
        return new Subject(null, ModelReference.parse(parameters.model).name());
    }

    @Override
    public Supplier<Result> run(UUID jobId, Parameters parameters, TaskContext context) {
        ModelVersion model = registry.resolveForJob(parameters.model);
        Timeline timeline;
        try (TempFiles tempFiles = new TempFiles()) {
            UploadedViews views = new UploadedViews(
                    parameters.views.stream()
                            .map(view -> view.download(blobs, tempFiles))
                            .toList(),
                    Map.of());
            timeline = TaskMemory.runForJob(
                    budget, context, memory -> computeTimeline(jobId, model, views, memory, context));
        }
        return () -> {
            timelines.insert(registry.resolveAndLock(parameters.model).id(), timeline);
            return new Result(jobId.toString(), "/v1/models/%s/timelines/%s".formatted(parameters.model, jobId));
        };
    }

    private Timeline computeTimeline(
            UUID jobId, ModelVersion model, UploadedViews views, TaskMemory memory, TaskContext context) {
        Recognizer recognizer = recognizers.getRecognizer(model);
        Map<String, Clip> clips = views.toClips(recognizer.model(), memory, context.createSubtask(DECODING_PROGRESS));
        memory.require(Segmenter.estimateBytes(recognizer.model(), clips, coreCount));
        SequenceResampler resampler =
                new SequenceResampler(recognizer.model().projection().schema(), clips);
        Segmentation segmentation =
                Segmenter.findSegments(recognizer, clips, context.createSubtask(1 - DECODING_PROGRESS));
        return new Timeline(
                jobId,
                model.name(),
                model.version(),
                resampler.toInputSeconds(resampler.computeDurationSeconds()),
                segmentation.segments(),
                segmentation.warnings());
    }
}
