package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.ClockAlignment;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.recordings.FeatureStore.FeatureEntry;
import dev.polyview.service.recordings.FeatureStore.FeatureKey;
import dev.polyview.service.recordings.FileReference;
import dev.polyview.service.recordings.StoredViewFiles;
import dev.polyview.service.recordings.UploadedView;
import dev.polyview.service.storage.BlobContent;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the features of one upload's or import's files, stores them under a temporary owner, and collects errors.
 */
final class FileStager {
    /** A file with its annotations. All time ranges of one source share one extraction. */
    private record Source(MediaFile file, PersonAnnotations annotations) {}

    /** {@code radialFeatures} is null unless the file has a mask. */
    private record ExtractedFeatures(
            StoredViewFiles files,
            FeatureEntry defaultFeatures,
            @Nullable FeatureEntry radialFeatures) {}

    private final FeatureStore featureStore;
    private final UUID ownerId;
    private final boolean keepOriginals;

    private final Map<Path, BlobContent> contents = new ConcurrentHashMap<>();
    private final Map<UploadedView, StagedClip> clips = new ConcurrentHashMap<>();
    private final Map<UploadedView, List<String>> errorsByFile = new ConcurrentHashMap<>();
    private final Set<UploadedView> filesThatCanCauseGaps = ConcurrentHashMap.newKeySet();
    private final Set<String> warnings = new ConcurrentSkipListSet<>();

    /** {@code ownerId} becomes the owner of the staged blobs. */
    FileStager(FeatureStore featureStore, UUID ownerId, boolean keepOriginals) {
        this.featureStore = featureStore;
        this.ownerId = ownerId;
        this.keepOriginals = keepOriginals;
    }

    /** Stages the files in one transaction. This method is thread-safe. */
    void stageFiles(List<UploadedView> files, TaskContext context) {
        List<List<UploadedView>> viewsBySource = List.copyOf(files.stream()
                .collect(Collectors.groupingBy(file -> new Source(file.file(), file.annotations())))
                .values());
        List<StoredViewFiles> storedFiles = context.map(
                viewsBySource,
                views -> StoredViewFiles.of(
                        views.getFirst(), path -> getContent(path).hash()));
        Map<FeatureKey, FrameFeatures> existing = featureStore.findByFileHashes(
                storedFiles.stream().map(view -> view.file().sha256()).toList());
        List<List<FeatureEntry>> entries = context.map(
                storedFiles.size(),
                i -> extractFeatures(viewsBySource.get(i), storedFiles.get(i), existing, context.createSubtask(0)));
        featureStore.stage(
                ownerId,
                entries.stream().flatMap(List::stream).toList(),
                files.stream()
                        .filter(_ -> keepOriginals && errorsByFile.isEmpty())
                        .flatMap(UploadedView::paths)
                        .distinct()
                        .map(this::getContent)
                        .toList());
    }

    List<String> getErrors(Collection<UploadedView> files) {
        return files.stream()
                .flatMap(file -> errorsByFile.getOrDefault(file, List.of()).stream())
                .toList();
    }

    List<String> getWarnings() {
        return List.copyOf(warnings);
    }

    /** Throws a {@link BadInputException} if the staged files of one sequence were not recorded at the same time. */
    void requireOverlap(Collection<UploadedView> files) {
        if (files.size() > 1 && files.stream().anyMatch(filesThatCanCauseGaps::contains)) {
            Map<String, Clip> clipsByView = new HashMap<>();
            getClips(files)
                    .forEach((view, clip) -> clipsByView.put(
                            view, new Clip(loadFeatures(clip), clip.clip().span())));
            ClockAlignment.requireOverlap(clipsByView);
        }
    }

    FrameFeatures loadFeatures(StagedClip clip) {
        String hash = clip.clip().featuresHash();
        return requireNonNull(featureStore.load(List.of(hash)).get(hash));
    }

    private BlobContent getContent(Path path) {
        return contents.computeIfAbsent(path, BlobContent::of);
    }

    /**
     * Radial features are normally extracted on first use. With a mask they are extracted here, so that an invalid
     * mask fails the import.
     */
    private List<FeatureEntry> extractFeatures(
            List<UploadedView> views,
            StoredViewFiles storedFiles,
            Map<FeatureKey, FrameFeatures> existing,
            TaskContext context) {
        UploadedView first = views.getFirst();
        try {
            FeatureEntry defaultFeatures = FeatureEntry.of(
                    storedFiles.getFeatureKey(FeatureExtractor.DEFAULT_KEY),
                    existing,
                    () -> FeatureExtractor.extract(first.file(), first.annotations(), context));
            FeatureEntry radialFeatures = storedFiles.mask() == null
                    ? null
                    : FeatureEntry.of(
                            storedFiles.getFeatureKey(FeatureExtractor.RADIAL_KEY),
                            existing,
                            () -> FeatureExtractor.extractRadial(first.file(), first.annotations(), context));
            views.forEach(
                    view -> createClip(new ExtractedFeatures(storedFiles, defaultFeatures, radialFeatures), view));
            return radialFeatures == null ? List.of(defaultFeatures) : List.of(defaultFeatures, radialFeatures);
        } catch (BadInputException exception) {
            errorsByFile.put(first, exception.withLocation(first.location()).causes());
            return List.of();
        }
    }

    private void createClip(ExtractedFeatures extracted, UploadedView view) {
        try {
            FrameFeatures fileFeatures = extracted.defaultFeatures.features();
            Clip clip = new Clip(fileFeatures, view.range());
            FileReference mask = extracted.files.mask();
            StoredClip stored = new StoredClip(
                    extracted.files.file().fileName(),
                    extracted.files.file().sha256(),
                    extracted.defaultFeatures.blob().hash(),
                    view.range(),
                    clip.frameCount(),
                    fileFeatures.missingCellCount(),
                    clip.isConstant(),
                    clip.findPerson() == PersonPresence.NOT_FOUND,
                    clip.findConstantColumns(),
                    mask == null || extracted.radialFeatures == null
                            ? null
                            : new StoredClip.StoredMask(
                                    mask.fileName(),
                                    mask.sha256(),
                                    extracted.radialFeatures.blob().hash()),
                    extracted.files.boxes());
            fileFeatures
                    .labelColumnNames()
                    .forEach(column -> warnings.add(FrameFeatures.describeLabelColumn(view.view(), column)));
            if (ClockAlignment.canCauseGap(clip)) {
                filesThatCanCauseGaps.add(view);
            }
            clips.put(view, new StagedClip(stored, fileFeatures.featureSchema(), view.location()));
        } catch (BadInputException exception) {
            errorsByFile.put(view, exception.withLocation(view.location()).causes());
        }
    }

    /** Returns the clips by view, without those whose files have errors. */
    SortedMap<String, StagedClip> getClips(Collection<UploadedView> files) {
        SortedMap<String, StagedClip> byView = new TreeMap<>();
        files.stream()
                .filter(clips::containsKey)
                .forEach(file -> byView.put(file.view(), requireNonNull(clips.get(file))));
        return byView;
    }
}
