package dev.polyview.service.storage;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.errors.ConflictException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Content-addressed, reference-counted storage in PostgreSQL. A blob is deleted with its last owner. Adding an owner
 * and deleting both lock the blob's row, always in hash order, so they cannot race or deadlock.
 */
@Component
public class BlobStore {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int CHUNKS_PER_ROUND_TRIP = 8;

    private static final RowMapper<String> HASH_MAPPER = (row, _) -> row.getString("hash");

    private final JdbcTemplate sql;
    private final DiskSpaceGuard diskSpace;
    private final WalThrottle walThrottle;

    BlobStore(JdbcTemplate sql, DiskSpaceGuard diskSpace, WalThrottle walThrottle) {
        this.sql = sql;
        this.diskSpace = diskSpace;
        this.walThrottle = walThrottle;
    }

    @Transactional
    public void put(UUID owner, Collection<BlobContent> contents) {

        SortedMap<String, BlobContent> byHash = new TreeMap<>();
        contents.forEach(content -> byHash.put(content.hash(), content));
        // "where false" locks the rows that exist, and returns only the new ones.
        List<String> newHashes = sql.query(
                "insert into blob (hash, size) select * from unnest(?::text[], ?::bigint[]) on conflict (hash) do update set size = 0 where false returning hash",
                HASH_MAPPER,
                toArray(byHash.keySet()),
                byHash.values().stream().mapToLong(BlobContent::size).toArray());
        byHash.keySet().retainAll(newHashes);
        if (!byHash.isEmpty()) {
            diskSpace.reserveSpace(
                    byHash.values().stream().mapToLong(BlobContent::size).sum());
            insertChunks(byHash.values());
        }
        insertOwnerRows(owner, contents.stream().map(BlobContent::hash).toList());
    }

    /** Adds an owner to existing blobs, and throws {@link ConflictException} if one has been deleted. */
    @Transactional
    public void addOwnership(UUID owner, Collection<String> hashes) {
        try {
            insertOwnerRows(owner, hashes);
        } catch (DataIntegrityViolationException _) {
            throw new ConflictException("a model, projection or uploaded file was deleted while it was being used");
        }
    }

    /**
     * Adds an owner to blobs that were staged with an asynchronous commit. Their temporary owner protects them from
     * deletion, so one is missing only if a database crash has lost that commit, and the failure is transient.
     */
    @Transactional
    public void adoptStaged(UUID owner, Collection<String> hashes) {
        try {
            insertOwnerRows(owner, hashes);
        } catch (DataIntegrityViolationException exception) {
            throw new DataAccessResourceFailureException("staged blobs were lost in a database crash", exception);
        }
    }

    /**
     * Removes the owner, and deletes the blobs that have no other. Never call this in a transaction that adds owners.
     */
    @Transactional
    public void release(UUID owner) {
        releaseAllExcept(owner, List.of());
    }

    @Transactional
    public void release(UUID owner, Collection<String> hashes) {
        releaseLocked(
                owner,
                sql.query("select hash from blob where hash = any(?) order by hash for update", HASH_MAPPER, (Object)
                        toArray(hashes)));
    }

    @Transactional
    public void releaseAllExcept(UUID owner, Collection<String> retainedHashes) {
        List<String> hashes = sql.query(
                "select hash from blob where hash in (select hash from blob_owner where owner = ? except select unnest(?::text[])) order by hash for update",
                HASH_MAPPER,
                owner,
                toArray(retainedHashes));
        releaseLocked(owner, hashes);
    }

    private void releaseLocked(UUID owner, List<String> hashes) {
        if (!hashes.isEmpty()) {
            sql.update("delete from blob_owner where owner = ? and hash = any(?)", owner, toArray(hashes));
            if (walThrottle.isActive()) {
                deleteChunksThrottled(hashes);
            }
            sql.update(
                    "delete from blob where hash = any(?) and not exists (select from blob_owner o where o.hash = blob.hash)",
                    (Object) toArray(hashes));
        }
    }

    /** An owner of blobs, and the time since it last gained one. */
    public record Owner(UUID id, Duration age) {}

    public List<Owner> findOwners() {
        return sql.query(
                "select owner, extract(epoch from now() - max(since))::bigint as age_seconds from blob_owner group by owner",
                (row, _) ->
                        new Owner(row.getObject("owner", UUID.class), Duration.ofSeconds(row.getLong("age_seconds"))));
    }

    /** Returns the size in bytes of each blob that any of the owners has, by hash. */
    public SortedMap<String, Long> findSizesByOwners(Collection<UUID> ownerIds) {
        SortedMap<String, Long> sizes = new TreeMap<>();
        RowCallbackHandler collector = row -> sizes.put(row.getString("hash"), row.getLong("size"));
        sql.query("select hash, size from blob_owner join blob using (hash) where owner = any(?)", collector, (Object)
                ownerIds.toArray(UUID[]::new));
        return sizes;
    }

    public Map<String, Long> findSizes(Collection<String> hashes) {
        Map<String, Long> sizes = new HashMap<>();
        RowCallbackHandler collector = row -> sizes.put(row.getString("hash"), row.getLong("size"));
        sql.query("select hash, size from blob where hash = any(?)", collector, (Object) toArray(hashes));
        return sizes;
    }

    public long sumSizes(Collection<String> hashes) {
        return requireNonNull(sql.queryForObject(
                "select coalesce(sum(size), 0) from blob where hash = any(?)", Long.class, (Object) toArray(hashes)));
    }

    /** Returns the blobs that exist, by hash. They must fit in memory. */
    @Transactional(readOnly = true)
    public Map<String, byte[]> read(Collection<String> hashes) {
        Map<String, ByteArrayOutputStream> streams = new HashMap<>();
        readChunks(
                hashes,
                (hash, size) -> streams.computeIfAbsent(hash, _ -> new ByteArrayOutputStream(Math.toIntExact(size))));
        Map<String, byte[]> blobs = new HashMap<>();
        streams.forEach((hash, stream) -> blobs.put(hash, stream.toByteArray()));
        return blobs;
    }

    @Transactional(readOnly = true)
    public Optional<byte[]> read(String hash) {
        return Optional.ofNullable(read(List.of(hash)).get(hash));
    }

    @Transactional(readOnly = true)
    public void copyTo(String hash, OutputStream out) {
        readChunks(List.of(hash), (_, _) -> out);
    }

    private interface Destination {
        OutputStream getStream(String hash, long size);
    }

    /** Must run in a transaction, because the driver streams rows only there. */
    private void readChunks(Collection<String> hashes, Destination destination) {
        RowCallbackHandler writer = row -> {
            try {
                destination.getStream(row.getString(1), row.getLong(2)).write(row.getBytes(3));
            } catch (IOException exception) {
                throw new UncheckedIOException(exception);
            }
        };
        sql.query(
                "select hash, size, bytes from blob join blob_chunk using (hash) where hash = any(?) order by hash, position",
                statement -> {
                    statement.setFetchSize(CHUNKS_PER_ROUND_TRIP);
                    statement.setObject(1, toArray(hashes));
                },
                writer);
    }

    private void insertChunks(Collection<BlobContent> contents) {
        List<Object[]> pending = new ArrayList<>();
        long pendingBytes = 0;
        for (BlobContent content : contents) {
            try (InputStream in = content.source().getInputStream()) {
                for (int position = 0; (long) position * CHUNK_BYTES < content.size(); position++) {
                    byte[] chunk =
                            new byte[(int) Math.min(CHUNK_BYTES, content.size() - (long) position * CHUNK_BYTES)];
                    pendingBytes += in.readNBytes(chunk, 0, chunk.length);
                    pending.add(new Object[] {content.hash(), position, chunk});
                    if (pendingBytes >= CHUNKS_PER_ROUND_TRIP * CHUNK_BYTES) {
                        flush(pending);
                        pendingBytes = 0;
                        diskSpace.requireReserve();
                    }
                }
            } catch (IOException exception) {
                throw new UncheckedIOException(exception);
            }
        }
        flush(pending);
    }

    /** Deletes the chunks of the blobs that have no owner, in batches. */
    private void deleteChunksThrottled(List<String> hashes) {
        record Chunk(String hash, int position, int size) {}
        List<Chunk> chunks = sql.query(
                "select hash, position, octet_length(bytes) from blob_chunk c where hash = any(?) and not exists (select from blob_owner o where o.hash = c.hash)",
                (row, _) -> new Chunk(row.getString(1), row.getInt(2), row.getInt(3)),
                (Object) toArray(hashes));
        for (int index = 0; index < chunks.size(); ) {
            List<Object[]> batch = new ArrayList<>();
            for (long batchBytes = 0;
                    index < chunks.size() && batchBytes < CHUNKS_PER_ROUND_TRIP * CHUNK_BYTES;
                    index++) {
                Chunk chunk = chunks.get(index);
                batch.add(new Object[] {chunk.hash, chunk.position});
                batchBytes += chunk.size;
            }
            walThrottle.awaitCapacity();
            sql.batchUpdate("delete from blob_chunk where hash = ? and position = ?", batch);
        }
    }

    private void flush(List<Object[]> chunks) {
        walThrottle.awaitCapacity();
        sql.batchUpdate("insert into blob_chunk (hash, position, bytes) values (?, ?, ?)", chunks);
        chunks.clear();
    }

    private void insertOwnerRows(UUID owner, Collection<String> hashes) {
        sql.update(
                "insert into blob_owner (owner, hash) select distinct ?::uuid, unnest(?::text[]) order by 2 on conflict (owner, hash) do update set since = now()",
                owner,
                toArray(hashes));
    }

    private static String[] toArray(Collection<String> hashes) {
        return hashes.toArray(String[]::new);
    }
}
