package dev.polyview.service.snapshots;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.datasets.DatasetRepository;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.recordings.StoredViewFiles;
import dev.polyview.service.recordings.UploadedView;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Extracts and stores the video features that an import did not, when a job first needs them: radial features without
 * masks, which few recipes use, and the current features of files that an earlier release imported.
 */
@Component
class OnDemandFeatureExtractor {
    private static final int FILES_PER_BATCH = 4;

    /** A video's files, and which of its features are needed. */
    record Request(StoredViewFiles files, boolean isRadial) {
        FeatureStore.FeatureKey getKey() {
            return files.getFeatureKey(isRadial ? FeatureExtractor.RADIAL_KEY : FeatureExtractor.DEFAULT_KEY);
        }
    }

    private final DatasetRepository datasets;
    private final FeatureStore featureStore;
    private final BlobStore blobs;
    private final TransactionTemplate transaction;
    private final MemoryBudget budget;

    OnDemandFeatureExtractor(
            DatasetRepository datasets,
            FeatureStore featureStore,
            BlobStore blobs,
            TransactionTemplate transaction,
            MemoryBudget budget) {
        this.datasets = datasets;
        this.featureStore = featureStore;
        this.blobs = blobs;
        this.transaction = transaction;
        this.budget = budget;
    }

    /** Returns the hash of the stored features for the key of each request. */
    Map<FeatureStore.FeatureKey, String> findOrExtract(
            Snapshot snapshot, Collection<Request> requests, TaskContext context) {
        Map<FeatureStore.FeatureKey, String> hashes = new ConcurrentHashMap<>(featureStore.findHashes(
                requests.stream().map(request -> request.files.file().sha256()).toList()));
        Map<FeatureStore.FeatureKey, Request> missing = new LinkedHashMap<>();
        requests.forEach(request -> missing.put(request.getKey(), request));
        missing.keySet().removeAll(hashes.keySet());
        context.forEachBatch(List.copyOf(missing.values()), FILES_PER_BATCH, batch -> {
            List<FeatureStore.FeatureEntry> extracted =
                    context.map(batch, request -> extract(request, snapshot, context.createSubtask(0)));
            // The lock prevents adding blobs to a dataset that is being deleted or purged.
            transaction.executeWithoutResult(_ -> featureStore.stage(
                    datasets.findLockedById(snapshot.datasetId())
                            .filter(dataset -> dataset.isRevisionAvailable(snapshot.revision()))
                            .orElseThrow(() -> DatasetRepository.createDeletedError(snapshot.dataset()))
                            .id(),
                    extracted,
                    List.of()));
            extracted.forEach(entry -> hashes.put(entry.key(), entry.blob().hash()));
        });
        return hashes;
    }

    private FeatureStore.FeatureEntry extract(Request request, Snapshot snapshot, TaskContext context) {
        try (TempFiles tempFiles = new TempFiles()) {
            UploadedView video = request.files.download(blobs, tempFiles);
            if (video.paths().anyMatch(path -> path.toFile().length() == 0)) {
                throw DatasetRepository.createDeletedError(snapshot.dataset());
            }
            return FeatureStore.FeatureEntry.of(
                    request.getKey(),
                    Map.of(),
                    () -> budget.runWithoutQueueing(
                            ExtractionMemory.of(video.file(), video.annotations()),
                            () -> request.isRadial
                                    ? FeatureExtractor.extractRadial(video.file(), video.annotations(), context)
                                    : FeatureExtractor.extract(video.file(), video.annotations(), context)));
        }
    }
}
