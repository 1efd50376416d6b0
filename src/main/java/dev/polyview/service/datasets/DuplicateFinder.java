package dev.polyview.service.datasets;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.duplicates.ClipFingerprint;
import dev.polyview.engine.duplicates.DuplicateDetector;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.storage.BlobStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Runs the {@link DuplicateDetector} on stored sequences, with few files in memory at a time. */
@Component
public class DuplicateFinder {
    private static final long MAX_BATCH_BYTES = 16 << 20;

    /** A fingerprint and its key take about 600 bytes. */
    private static final int MAX_CACHED_FINGERPRINTS = 50_000;

    /** All that a fingerprint depends on. {@code recordingId} is the same for all features of one video. {@code schema} is null if the view has been removed. */
    private record ClipKey(
            String recordingId,
            String featuresHash,
            TimeRange span,
            @Nullable FeatureSchema schema) {
        static ClipKey of(StoredClip clip, @Nullable FeatureSchema schema) {
            boolean isVideo = schema != null && schema.kind() == ViewKind.VIDEO;
            return new ClipKey(
                    isVideo ? clip.sha256() + clip.getEntrySelector() : clip.featuresHash(),
                    clip.featuresHash(),
                    clip.span(),
                    schema);
        }

        Clip toClip(FrameFeatures features) {
            return new Clip(
                    features,
                    span,
                    schema != null && schema.matches(features.featureSchema()) ? schema : features.featureSchema());
        }
    }

    private record Occurrence(StoredSequence sequence, String view, ClipKey key) {}

    private final FeatureStore featureStore;
    private final BlobStore blobs;
    private final MemoryBudget budget;
    private final Cache<ClipKey, ClipFingerprint> fingerprintCache = Caffeine.newBuilder()
            .softValues()
            .maximumSize(MAX_CACHED_FINGERPRINTS)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    DuplicateFinder(FeatureStore featureStore, BlobStore blobs, MemoryBudget budget) {
        this.budget = budget;
        this.featureStore = featureStore;
        this.blobs = blobs;
    }

    /** Constant clips are skipped, because all disconnected sensors look alike and leak no information. */
    public Duplicates findDuplicates(
            Dataset dataset, Map<String, FeatureSchema> schemasByView, Collection<StoredSequence> sequences) {
        List<Occurrence> occurrences = new ArrayList<>();
        sequences.forEach(sequence -> sequence.views().forEach((view, clip) -> {
            if (!clip.still()) {
                occurrences.add(new Occurrence(sequence, view, ClipKey.of(clip, schemasByView.get(view))));
            }
        }));
        List<ClipKey> keys = occurrences.stream().map(Occurrence::key).toList();
        Map<ClipKey, ClipFingerprint> fingerprints =
                fingerprintCache.getAll(keys, missingKeys -> computeFingerprints(dataset, missingKeys));
        return new Duplicates(DuplicateDetector.findDuplicates(
                        keys.stream()
                                .map(key -> requireNonNull(fingerprints.get(key)))
                                .toList(),
                        index -> loadClip(
                                dataset, keys.get(index), featureStore.load(List.of(keys.get(index).featuresHash))))
                .stream()
                .map(pair -> new Duplicates.Pair(
                        occurrences.get(pair.first()).sequence,
                        occurrences.get(pair.later()).sequence,
                        occurrences.get(pair.later()).view))
                .filter(pair -> !pair.first().name().equals(pair.later().name()))
                .toList());
    }

    private Map<ClipKey, ClipFingerprint> computeFingerprints(Dataset dataset, Set<? extends ClipKey> keys) {
        Map<String, List<ClipKey>> keysByHash = keys.stream().collect(Collectors.groupingBy(ClipKey::featuresHash));
        Map<String, Long> sizesByHash = blobs.findSizes(keysByHash.keySet());
        Map<ClipKey, ClipFingerprint> fingerprints = new HashMap<>();
        for (Iterator<String> hashes = keysByHash.keySet().iterator(); hashes.hasNext(); ) {
            List<String> batch = new ArrayList<>();
            long batchBytes = 0;
            while (hashes.hasNext() && batchBytes < MAX_BATCH_BYTES) {
                batch.add(hashes.next());
                batchBytes += sizesByHash.getOrDefault(batch.getLast(), 0L);
            }
            // A blob is copied once when it is read, and once when it is decoded.
            fingerprints.putAll(budget.runWithoutQueueing(new ExtractionMemory(batchBytes, 2 * batchBytes, 0), () -> {
                Map<String, FrameFeatures> loaded = featureStore.load(batch);
                return batch.stream()
                        .flatMap(hash -> requireNonNull(keysByHash.get(hash)).stream())
                        .collect(Collectors.toMap(
                                Function.identity(),
                                key -> new ClipFingerprint(key.recordingId, loadClip(dataset, key, loaded))));
            }));
        }
        return fingerprints;
    }

    private static Clip loadClip(Dataset dataset, ClipKey key, Map<String, FrameFeatures> featuresByHash) {
        FrameFeatures features = featuresByHash.get(key.featuresHash);
        if (features == null) {
            throw new ConflictException(
                    "sequences of dataset '%s' were deleted while they were being read; try again", dataset.name());
        }
        return key.toClip(features);
    }
}
