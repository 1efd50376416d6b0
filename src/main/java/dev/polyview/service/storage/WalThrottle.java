package dev.polyview.service.storage;

import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.DiskSpace;
import dev.polyview.service.database.EmbeddedPostgres;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/**
 * Keeps the embedded database's write-ahead log (WAL) within its limit when the disk is nearly full. PostgreSQL exceeds
 * the limit if writes outpace checkpoints, and stops if it cannot extend the log. Deleting a blob logs all of its pages.
 */
@Component
class WalThrottle {
    private static final int LOW_SPACE_RESERVE_MULTIPLE = 8;

    private final BlobSpaceRepository repository;
    private final @Nullable EmbeddedPostgres server;

    WalThrottle(BlobSpaceRepository repository, ObjectProvider<DatabaseHandle> database) {
        this.repository = repository;
        DatabaseHandle handle = database.getIfAvailable();
        server = handle == null ? null : handle.embeddedServer();
    }

    boolean isActive() {
        DiskSpace space = server == null ? null : server.measureDiskSpace();
        return space != null && space.usableBytes() < LOW_SPACE_RESERVE_MULTIPLE * space.computeReserveBytes();
    }

    /** Must be called between batches of a few megabytes. It may block for a checkpoint. */
    void awaitCapacity() {
        if (server != null && isActive() && repository.measureUncheckpointedBytes() > server.maxWalBytes() / 4) {
            repository.forceCheckpoint();
        }
    }
}
