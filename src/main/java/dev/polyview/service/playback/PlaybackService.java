package dev.polyview.service.playback;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.video.Mp4Transcoder;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.config.RequestExecutor;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.datasets.DatasetService;
import dev.polyview.service.datasets.SequenceRepository;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.UploadBody;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Prepares sensor traces and MP4 video for the dashboard's player. */
@Service
class PlaybackService {

    private static final int MAX_TRACE_FRAMES = 400;

    private static final int MAX_TRACE_COLUMNS = 64;

    private static final long MAX_FILE_BYTES = 4L << 30;

    /** The stored features, and their decoded and smoothed copies. */
    private static final int FEATURE_COPY_COUNT = 3;

    private final DatasetService datasetService;
    private final SequenceRepository sequences;
    private final FeatureStore featureStore;
    private final BlobStore blobs;
    private final StoredVideoService storedVideos;
    private final RequestExecutor executor;

    PlaybackService(
            DatasetService datasetService,
            SequenceRepository sequences,
            FeatureStore featureStore,
            BlobStore blobs,
            StoredVideoService storedVideos,
            @Qualifier(ResourceConfiguration.DECODING) RequestExecutor executor) {
        this.datasetService = datasetService;
        this.sequences = sequences;
        this.featureStore = featureStore;
        this.blobs = blobs;
        this.storedVideos = storedVideos;
        this.executor = executor;
    }

    Playback getPlayback(Caller caller, String name, String sequence) {
        StoredSequence stored =
                sequences.getByName(datasetService.getDataset(caller, name).id(), sequence);
        List<String> hashes =
                stored.views().values().stream().map(StoredClip::featuresHash).toList();
        return executor.execute((_, memory) -> {
            memory.require(FEATURE_COPY_COUNT * blobs.sumSizes(hashes));
            return createPlayback(stored, featureStore.load(hashes));
        });
    }

    private static Playback createPlayback(StoredSequence stored, Map<String, FrameFeatures> loaded) {
        Map<String, Clip> clips = new TreeMap<>();
        Map<String, ViewKind> kinds = new TreeMap<>();
        stored.views().forEach((view, clip) -> {
            FrameFeatures viewFeatures = Optional.ofNullable(loaded.get(clip.featuresHash()))
                    .orElseThrow(() -> new NotFoundException("sequence", stored.name()));
            clips.put(view, new Clip(viewFeatures, clip.span()));
            kinds.put(view, viewFeatures.featureSchema().kind());
        });
        SequenceResampler resampler = new SequenceResampler(
                InputSchema.fit(
                        List.of(clips),
                        Preset.DEFAULT.createRecipe(kinds).descriptors(),
                        Map.of(),
                        /* hasViewClassifiers= */ false),
                clips);
        return new Playback(
                stored,
                resampler.computeDurationSeconds(),
                clips.entrySet().stream()
                        .map(view ->
                                toPlayedView(view.getKey(), view.getValue(), resampler.computeTimeRange(view.getKey())))
                        .toList());
    }

    /** Returns an MP4 file in {@code tempFiles} with the sequence's time range of the view. */
    Path transcodeStoredVideo(Caller caller, String name, String sequence, String view, TempFiles tempFiles) {
        return storedVideos.read(
                caller,
                name,
                sequence,
                view,
                openedVideo -> transcode(openedVideo.video(), openedVideo.containsTime(), tempFiles));
    }

    Path transcodeUpload(UploadBody body, String fileName, TempFiles tempFiles) {
        MediaFile file = MediaFile.of(
                body.copyTo(tempFiles, MAX_FILE_BYTES, "send a shorter video"),
                NameRules.validateName("fileName", fileName));
        return executor.execute((_, memory) -> {
            memory.require(ExtractionMemory.estimateProbeBytes(file));
            memory.require(ExtractionMemory.of(file, PersonAnnotations.NONE));
            try (VideoReader video = VideoReader.open(file)) {
                return transcode(video, _ -> true, tempFiles);
            }
        });
    }

    private static Path transcode(VideoReader video, DoublePredicate containsTime, TempFiles tempFiles) {
        Path file = tempFiles.write(_ -> {});
        Mp4Transcoder.transcode(video, containsTime, file);
        return file;
    }

    private static Playback.PlayedView toPlayedView(String view, Clip clip, TimeRange range) {
        FeatureSchema columns = clip.features().featureSchema();
        List<Playback.Trace> traces = new ArrayList<>();
        if (columns.kind() == ViewKind.TABLE) {
            FeatureMatrix frames = clip.sampleUniformly(MAX_TRACE_FRAMES);
            IntStream.range(0, Math.min(MAX_TRACE_COLUMNS, columns.featureCount()))
                    .forEach(column -> traces.add(new Playback.Trace(
                            columns.getColumnName(column),
                            IntStream.range(0, frames.frameCount())
                                    .mapToDouble(row -> frames.origin().get(column)
                                            + frames.offsets().get(row, column))
                                    .filter(Double::isFinite)
                                    .boxed()
                                    .toList())));
        }
        return new Playback.PlayedView(
                view, columns.kind(), requireNonNull(range.start()), requireNonNull(range.end()), traces);
    }
}
