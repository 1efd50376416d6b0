package dev.polyview.service.storage;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.DiskSpace;
import dev.polyview.service.database.EmbeddedPostgres;
import dev.polyview.service.errors.UnavailableException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.unit.DataSize;

/**
 * Rejects new data while the database still has the space to delete old data. PostgreSQL reuses the space of deleted
 * blobs but rarely returns it to the file system, so that space counts as available.
 */
@Component
public class DiskSpaceGuard {
    private static final long MIN_RESERVE_BYTES = 64 << 20;

    /** It is below the pool's connection timeout, because the waiting transactions hold connections. */
    private static final Duration VACUUM_TIMEOUT = Duration.ofSeconds(8);

    private final BlobSpaceRepository repository;
    private final @Nullable EmbeddedPostgres embeddedServer;
    private final @Nullable DataSize capacity;

    /** The size of the writes that have been admitted, but whose transactions have not ended. */
    private final AtomicLong pendingBytes = new AtomicLong();

    private final AtomicLong lastReusableBytes = new AtomicLong();
    private CompletableFuture<Boolean> vacuum = CompletableFuture.completedFuture(true);

    DiskSpaceGuard(
            BlobSpaceRepository repository, ObjectProvider<DatabaseHandle> database, PolyviewProperties properties) {
        this.repository = repository;
        DatabaseHandle handle = database.getIfAvailable();
        embeddedServer = handle == null ? null : handle.embeddedServer();
        capacity = properties.databaseCapacity();
    }

    /** Admits a write of {@code bytes} in the current transaction, or throws an {@link UnavailableException}. */
    public void reserveSpace(long bytes) {
        if (measureSpace().filter(space -> !tryAdmit(bytes, space, 0)).isEmpty()) {
            return;
        }
        if (!reclaimSpace(bytes)
                .copy()
                .completeOnTimeout(false, VACUUM_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)
                .join()) {
            throw new UnavailableException("the database is reclaiming the disk space of deleted data; retry later");
        }
        // The space is measured last, so that a concurrent write cannot count as reusable without counting as used.
        long reusableBytes = repository.estimateReusableBytes(bytes);
        lastReusableBytes.accumulateAndGet(reusableBytes, Math::min);
        DiskSpace space = measureSpace().orElseThrow();
        if (!tryAdmit(bytes, space, reusableBytes)) {
            throw createException(space, bytes, computeAvailableBytes(space, reusableBytes));
        }
    }

    /** Stops a write that takes the reserve although it was admitted, as when another program fills the disk. */
    void requireReserve() {
        measureSpace().ifPresent(space -> {
            if (space.usableBytes() < computeReserveBytes(space)) {
                throw createException(space, 0, 0);
            }
        });
    }

    /** Returns whether a lack of space explains a failure of the embedded database. */
    public boolean isEmbeddedDiskFull() {
        return embeddedServer != null && embeddedServer.measureDiskSpace().usableBytes() < MIN_RESERVE_BYTES / 2;
    }

    /** A further quarter of the reserve is kept, so that writes to reused space can proceed as other tables grow. */
    private long computeAvailableBytes(DiskSpace space, long reusableBytes) {
        long reserveBytes = computeReserveBytes(space);
        return space.usableBytes()
                + (space.usableBytes() < reserveBytes ? 0 : reusableBytes)
                - reserveBytes * 5 / 4
                - pendingBytes.get();
    }

    private synchronized boolean tryAdmit(long bytes, DiskSpace space, long reusableBytes) {
        if (computeAvailableBytes(space, reusableBytes) < bytes) {
            return false;
        }
        pendingBytes.addAndGet(bytes);
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                pendingBytes.addAndGet(-bytes);
            }
        });
        return true;
    }

    /** Starts a vacuum if blobs have been deleted since the last call, or if the last vacuum failed. */
    private synchronized CompletableFuture<Boolean> reclaimSpace(long unwrittenBytes) {
        if (vacuum.isDone()) {
            long reusableBytes = repository.estimateReusableBytes(unwrittenBytes);
            if (reusableBytes > lastReusableBytes.getAndSet(reusableBytes) || vacuum.isCompletedExceptionally()) {
                vacuum = CompletableFuture.supplyAsync(
                        () -> {
                            repository.vacuum();
                            return true;
                        },
                        Thread.ofPlatform().daemon()::start);
            }
        }
        return vacuum;
    }

    /** SQL cannot measure the disk of an external database, so its space is known only from a configured capacity. */
    private Optional<DiskSpace> measureSpace() {
        return capacity == null
                ? Optional.ofNullable(embeddedServer).map(EmbeddedPostgres::measureDiskSpace)
                : Optional.of(
                        new DiskSpace(capacity.toBytes(), capacity.toBytes() - repository.measureDatabaseBytes()));
    }

    private static long computeReserveBytes(DiskSpace space) {
        return Math.max(MIN_RESERVE_BYTES, space.computeReserveBytes());
    }

    private static UnavailableException createException(DiskSpace space, long bytes, long availableBytes) {
        return new UnavailableException(
                "the database's disk is full: %,d MB is needed, but %,d MB is available beyond the reserve of %,d MB; delete datasets or models, or add disk space",
                Math.max(1, Math.ceilDiv(bytes, 1 << 20)),
                Math.max(0, availableBytes) >> 20,
                computeReserveBytes(space) >> 20);
    }
}
