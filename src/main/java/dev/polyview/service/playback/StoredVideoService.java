package dev.polyview.service.playback;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.config.RequestExecutor;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetService;
import dev.polyview.service.datasets.SequenceRepository;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.recordings.UploadedView;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Opens the original video files that a dataset stores. */
@Service
class StoredVideoService {
    /** {@code containsTime} tests whether a frame's timestamp in seconds is within the sequence's time range. */
    record OpenedVideo(
            VideoReader video, PersonAnnotations annotations, DoublePredicate containsTime, TaskContext context) {}

    private final DatasetService datasetService;
    private final SequenceRepository sequences;
    private final BlobStore blobs;
    private final RequestExecutor executor;

    StoredVideoService(
            DatasetService datasetService,
            SequenceRepository sequences,
            BlobStore blobs,
            @Qualifier(ResourceConfiguration.DECODING) RequestExecutor executor) {
        this.datasetService = datasetService;
        this.sequences = sequences;
        this.blobs = blobs;
        this.executor = executor;
    }

    <T> T read(Caller caller, String name, String sequence, String view, Function<OpenedVideo, T> reader) {
        Dataset dataset = datasetService.getDataset(caller, name);
        StoredClip clip = sequences.getByName(dataset.id(), sequence).views().get(view);
        if (clip == null) {
            throw new NotFoundException("view", view);
        }
        if (!dataset.keepOriginals()
                || requireNonNull(dataset.views().get(view)).kind() != ViewKind.VIDEO) {
            throw new BadInputException("previews and playback require a video view in a dataset with keepOriginals");
        }
        try (TempFiles tempFiles = new TempFiles()) {
            UploadedView file = clip.toViewFiles(view).download(blobs, tempFiles);
            return executor.execute((context, memory) -> {
                memory.require(file.estimateMemory(memory));
                try (VideoReader video = VideoReader.open(file.file())) {
                    double timeScale = video.hasTimestamps()
                            ? 1
                            : VideoReader.DEFAULT_FRAME_RATE
                                    / requireNonNullElse(clip.span().rate(), VideoReader.DEFAULT_FRAME_RATE);
                    return reader.apply(new OpenedVideo(
                            video, file.annotations(), seconds -> clip.span().contains(timeScale * seconds), context));
                }
            });
        }
    }
}
