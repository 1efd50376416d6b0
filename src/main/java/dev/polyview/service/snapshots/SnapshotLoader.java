package dev.polyview.service.snapshots;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.MemoryEstimate;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetRepository;
import dev.polyview.service.datasets.DuplicateFinder;
import dev.polyview.service.datasets.Duplicates;
import dev.polyview.service.datasets.SequenceRepository;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.jobs.JobMemoryLimiter;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.storage.BlobStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Loads a snapshot's sequences for a job, with the frame features that its recipe requires. */
@Component
public class SnapshotLoader {
    private static final int FILES_PER_QUERY = 64;

    /**
     * A job's input.
     *
     * @param sequences with only the recipe's views, so some may have no clips
     * @param warnings reasons why results on these sequences may be misleading
     * @param memory the job's reservation, which closing releases
     */
    public record LoadedSnapshot(TrainingSet sequences, List<String> warnings, JobMemoryLimiter.Reservation memory)
            implements AutoCloseable {
        @Override
        public void close() {
            memory.close();
        }
    }

    private record ViewClip(String view, StoredClip clip) {}

    private final DatasetRepository datasets;
    private final SequenceRepository sequences;
    private final FeatureStore featureStore;
    private final OnDemandFeatureExtractor onDemandFeatures;
    private final DuplicateFinder duplicateFinder;
    private final BlobStore blobs;
    private final JobMemoryLimiter memoryLimiter;

    SnapshotLoader(
            DatasetRepository datasets,
            SequenceRepository sequences,
            FeatureStore featureStore,
            OnDemandFeatureExtractor onDemandFeatures,
            DuplicateFinder duplicateFinder,
            BlobStore blobs,
            JobMemoryLimiter memoryLimiter) {
        this.datasets = datasets;
        this.sequences = sequences;
        this.featureStore = featureStore;
        this.onDemandFeatures = onDemandFeatures;
        this.duplicateFinder = duplicateFinder;
        this.blobs = blobs;
        this.memoryLimiter = memoryLimiter;
    }

    /** {@code requestedFits} is the number of models that the job would train in parallel. */
    public LoadedSnapshot load(Snapshot snapshot, Recipe recipe, int requestedFits, TaskContext context) {
        List<StoredSequence> allSequences = sequences.findAtRevision(snapshot.datasetId(), snapshot.revision());
        List<StoredSequence> selected = allSequences.stream()
                .filter(snapshot::includes)
                .map(sequence -> sequence.withOnlyViews(recipe.descriptors().keySet()))
                .toList();
        Dataset dataset = getDataset(snapshot);

        Map<String, FeatureSchema> schemasByView =
                dataset.revision() == snapshot.revision() ? dataset.views() : inferEarlierSchemas(dataset, selected);
        Map<ViewClip, String> hashes =
                resolveFeatureHashes(snapshot, selected, recipe, dataset.keepOriginals(), context);
        JobMemoryLimiter.Reservation reservation =
                memoryLimiter.reserve(estimateMemory(selected, recipe, schemasByView, hashes), requestedFits, context);
        try {
            Map<ViewClip, FrameFeatures> loaded = loadFeatures(snapshot, hashes, context);
            // All views count, so that recipes with different views get the same folds.
            Duplicates duplicates = duplicateFinder.findDuplicates(
                    dataset,
                    schemasByView,
                    allSequences.stream().filter(snapshot::includes).toList());
            Map<String, String> groupsByName = duplicates.findGroupsByName();
            TrainingSet trainingSet = new TrainingSet(selected.stream()
                    .map(stored -> stored.toSequence(
                            createClips(stored, loaded, schemasByView),
                            groupsByName.getOrDefault(stored.name(), stored.name())))
                    .toList());
            return new LoadedSnapshot(
                    trainingSet, SnapshotWarnings.create(selected, trainingSet, duplicates, recipe), reservation);
        } catch (RuntimeException | Error exception) {
            reservation.close();
            throw exception;
        }
    }

    /** Returns the names of the dataset's sequences, selected or not, that are copies of one of these recordings. */
    public Set<String> findCopiesOfRecordings(Snapshot snapshot, Set<String> recordingHashes) {
        Dataset dataset = getDataset(snapshot);
        List<StoredSequence> allSequences = sequences.findAtRevision(snapshot.datasetId(), snapshot.revision());
        Map<String, String> groupsByName = duplicateFinder
                .findDuplicates(dataset, dataset.views(), allSequences)
                .findGroupsByName();
        Function<StoredSequence, String> toGroup =
                sequence -> groupsByName.getOrDefault(sequence.name(), sequence.name());
        // A model of an earlier release has the hashes of that release's features of the same file.
        Set<String> matchedFiles = featureStore.findHashes(sequences.findFileHashes(dataset.id())).entrySet().stream()
                .filter(features -> recordingHashes.contains(features.getValue()))
                .map(features -> features.getKey().fileHash())
                .collect(Collectors.toSet());
        Set<String> matchedGroups = allSequences.stream()
                .filter(sequence -> sequence.views().values().stream()
                        .anyMatch(clip -> recordingHashes.contains(clip.featuresHash())
                                || (matchedFiles.contains(clip.sha256())
                                        && clip.getEntrySelector().isEmpty())))
                .map(toGroup)
                .collect(Collectors.toSet());
        return allSequences.stream()
                .filter(sequence -> matchedGroups.contains(toGroup.apply(sequence)))
                .map(StoredSequence::name)
                .collect(Collectors.toSet());
    }

    private Dataset getDataset(Snapshot snapshot) {
        return datasets.findById(snapshot.datasetId())
                .filter(found -> found.isRevisionAvailable(snapshot.revision()))
                .orElseThrow(() -> DatasetRepository.createDeletedError(snapshot.dataset()));
    }

    /**
     * A later revision may have removed a view or changed its columns, so the schema is taken from the view's first
     * recording.
     */
    private Map<String, FeatureSchema> inferEarlierSchemas(Dataset dataset, List<StoredSequence> selected) {
        Map<String, String> firstHashes = new HashMap<>();
        selected.forEach(sequence ->
                sequence.views().forEach((view, clip) -> firstHashes.putIfAbsent(view, clip.featuresHash())));
        Map<String, FrameFeatures> loaded = featureStore.load(firstHashes.values());
        Map<String, FeatureSchema> schemasByView = dataset.views();
        firstHashes.forEach((view, hash) -> {
            FrameFeatures firstFeatures = loaded.get(hash);
            if (firstFeatures == null) {
                throw DatasetRepository.createDeletedError(dataset.name());
            }
            schemasByView.merge(
                    view,
                    firstFeatures.featureSchema(),
                    (current, actual) -> isCompatible(current, actual) ? current : actual);
        });
        return schemasByView;
    }

    private static boolean isCompatible(FeatureSchema declared, FeatureSchema actual) {
        return declared.matches(actual)
                && (!declared.featureNames().isEmpty() || actual.featureNames().isEmpty());
    }

    /**
     * A sequence is resampled to about the rate of its slowest view, unless that view is much slower than the others.
     */
    private MemoryEstimate estimateMemory(
            List<StoredSequence> selected,
            Recipe recipe,
            Map<String, FeatureSchema> schemasByView,
            Map<ViewClip, String> hashes) {
        long frameCount = selected.stream()
                .map(sequence -> sequence.views().values().stream()
                        .mapToInt(StoredClip::frames)
                        .summaryStatistics())
                .filter(counts -> counts.getCount() > 0)
                .mapToLong(counts -> Math.max(counts.getMin(), counts.getMax() / 4))
                .sum();
        Map<String, FeatureSchema> widenedSchemas = new HashMap<>(schemasByView);
        hashes.forEach((viewClip, hash) -> {
            if (!hash.equals(viewClip.clip.featuresHash())) {
                widenedSchemas.put(
                        viewClip.view, new FeatureSchema(ViewKind.VIDEO, VideoTerm.STORED_FEATURE_COUNT, List.of()));
            }
        });
        return MemoryEstimate.of(
                recipe, widenedSchemas, selected.size(), frameCount, blobs.sumSizes(List.copyOf(hashes.values())));
    }

    /** Returns the hash of the features that the recipe needs for each clip, and first extracts those that are missing. */
    private Map<ViewClip, String> resolveFeatureHashes(
            Snapshot snapshot,
            List<StoredSequence> selected,
            Recipe recipe,
            boolean hasOriginals,
            TaskContext context) {
        Map<ViewClip, String> hashes = new LinkedHashMap<>();
        Map<ViewClip, OnDemandFeatureExtractor.Request> requests = new LinkedHashMap<>();
        selected.forEach(sequence -> sequence.views().forEach((view, clip) -> {
            DescriptorType descriptor = requireNonNull(recipe.descriptors().get(view));
            ViewClip viewClip = new ViewClip(view, clip);
            if (recipe.maskedViews().contains(view)) {
                hashes.put(viewClip, requireNonNull(clip.mask()).radialHash());
            } else if (descriptor == DescriptorType.RADIAL) {
                requests.put(
                        viewClip,
                        new OnDemandFeatureExtractor.Request(
                                clip.toViewFiles(view).withoutMask(), /* isRadial= */ true));
            } else if (descriptor.viewKind() == ViewKind.VIDEO && hasOriginals) {
                requests.put(
                        viewClip, new OnDemandFeatureExtractor.Request(clip.toViewFiles(view), /* isRadial= */ false));
            } else {
                hashes.put(viewClip, clip.featuresHash());
            }
        }));
        Map<FeatureStore.FeatureKey, String> hashesByKey =
                onDemandFeatures.findOrExtract(snapshot, requests.values(), context);
        requests.forEach(
                (viewClip, request) -> hashes.put(viewClip, requireNonNull(hashesByKey.get(request.getKey()))));
        return hashes;
    }

    private Map<ViewClip, FrameFeatures> loadFeatures(
            Snapshot snapshot, Map<ViewClip, String> hashes, TaskContext context) {
        Map<String, FrameFeatures> featuresByHash = new ConcurrentHashMap<>();
        context.forEachBatch(
                hashes.values().stream().distinct().toList(),
                FILES_PER_QUERY,
                batch -> featuresByHash.putAll(featureStore.load(batch)));
        Map<ViewClip, FrameFeatures> loaded = new HashMap<>();
        hashes.forEach((viewClip, hash) -> loaded.put(
                viewClip,
                Optional.ofNullable(featuresByHash.get(hash))
                        .orElseThrow(() -> DatasetRepository.createDeletedError(snapshot.dataset()))));
        return loaded;
    }

    private static Map<String, Clip> createClips(
            StoredSequence stored, Map<ViewClip, FrameFeatures> loaded, Map<String, FeatureSchema> schemasByView) {
        Map<String, Clip> clips = new HashMap<>();
        stored.views().forEach((view, clip) -> {
            try {
                FrameFeatures features = Objects.requireNonNull(loaded.get(new ViewClip(view, clip)));
                // A table without column names uses the dataset's column order, regardless of which recording is
                // loaded first.
                FeatureSchema declared = features.featureSchema().kind() == ViewKind.TABLE
                        ? Objects.requireNonNull(schemasByView.get(view))
                        : features.featureSchema();
                clips.put(view, new Clip(features, clip.span(), declared));
            } catch (BadInputException exception) {
                throw exception.withLocation("sequence '%s', view '%s'".formatted(stored.name(), view));
            }
        });
        return clips;
    }
}
