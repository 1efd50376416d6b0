package dev.polyview.service.storage;

import java.util.Collection;
import java.util.UUID;

/** Implemented by each package whose rows own blobs, so that the blobs of deleted owners can be found. */
public interface BlobOwnerSource {
    /** Returns those of {@code ownerIds} that are rows of this package and still need their blobs. */
    Collection<UUID> selectLiveOwners(Collection<UUID> ownerIds);
}
