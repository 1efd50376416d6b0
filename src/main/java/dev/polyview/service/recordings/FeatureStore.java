package dev.polyview.service.recordings;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.service.config.HeapLimits;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Owns the {@code frame_features} table: features are extracted once for each file, stored as blobs, and cached in
 * memory.
 */
@Component
public class FeatureStore {

    public record FeatureKey(String fileHash, String extractor) {}

    /** A file's features, and their serialised form. */
    public record FeatureEntry(FeatureKey key, BlobContent blob, FrameFeatures features) {
        public static FeatureEntry of(
                FeatureKey key, Map<FeatureKey, FrameFeatures> existing, Supplier<FrameFeatures> extraction) {
            FrameFeatures features = Objects.requireNonNullElseGet(existing.get(key), extraction);
            return new FeatureEntry(key, BlobContent.of(features.bytes()), features);
        }
    }

    private final JdbcTemplate sql;
    private final BlobStore blobs;
    private final Cache<String, FrameFeatures> cacheByHash;

    FeatureStore(JdbcTemplate sql, BlobStore blobs, HeapLimits heapLimits) {
        cacheByHash = Caffeine.newBuilder()
                .softValues()
                .expireAfterAccess(Duration.ofMinutes(10))
                .scheduler(Scheduler.systemScheduler())
                .maximumWeight(heapLimits.featureCacheBytes())
                .<String, FrameFeatures>weigher((_, features) -> features.bytes().length)
                .build();
        this.sql = sql;
        this.blobs = blobs;
    }

    /** Returns the hashes of the stored features of these files, for all extractors. */
    public Map<FeatureKey, String> findHashes(Collection<String> fileHashes) {
        Map<FeatureKey, String> hashes = new HashMap<>();
        RowCallbackHandler collector =
                row -> hashes.put(new FeatureKey(row.getString(1), row.getString(2)), row.getString(3));
        sql.query(
                "select file_hash, extractor, features_hash from frame_features where file_hash = any(?)",
                collector,
                (Object) fileHashes.toArray(String[]::new));
        return hashes;
    }

    /** Returns the stored features of these files, for all extractors. */
    public Map<FeatureKey, FrameFeatures> findByFileHashes(Collection<String> fileHashes) {
        Map<FeatureKey, String> hashes = findHashes(fileHashes);
        Map<String, FrameFeatures> loaded = load(hashes.values());
        Map<FeatureKey, FrameFeatures> existing = new HashMap<>();
        hashes.forEach((key, hash) -> existing.compute(key, (_, _) -> loaded.get(hash)));
        return existing;
    }

    /** Loads features by the hash of their blob. Deleted ones are omitted. */
    public Map<String, FrameFeatures> load(Collection<String> hashes) {
        return cacheByHash.getAll(hashes, missing -> {
            Map<String, FrameFeatures> loaded = new HashMap<>();
            blobs.read(List.copyOf(missing)).forEach((hash, bytes) -> loaded.put(hash, new FrameFeatures(bytes)));
            return loaded;
        });
    }

    /**
     * Stores features and original files under a temporary owner. The commit is asynchronous: the later commit that
     * publishes them flushes it, or fails if a crash has lost it.
     */
    @Transactional
    public void stage(UUID owner, List<FeatureEntry> entries, List<BlobContent> originals) {
        sql.execute("set local synchronous_commit = off");
        List<BlobContent> contents = new ArrayList<>(originals);
        for (FeatureEntry entry : entries) {
            contents.add(entry.blob);

            cacheByHash.put(entry.blob.hash(), entry.features);
        }
        blobs.put(owner, contents);
        sql.update(
                "insert into frame_features (file_hash, extractor, features_hash) select * from unnest(?::text[], ?::text[], ?::text[]) order by 1, 2 on conflict do nothing",
                entries.stream().map(entry -> entry.key.fileHash).toArray(String[]::new),
                entries.stream().map(entry -> entry.key.extractor).toArray(String[]::new),
                entries.stream().map(entry -> entry.blob.hash()).toArray(String[]::new));
    }
}
