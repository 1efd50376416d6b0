package dev.polyview.service.datasets;

import dev.polyview.service.errors.ConflictException;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

/**
 * Owns the {@code dataset} table. {@code findLocked} methods take an exclusive row lock, and {@code findShared} a
 * shared one.
 */
public interface DatasetRepository extends JpaRepository<Dataset, UUID> {
    Optional<Dataset> findByName(String name);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Dataset> findLockedById(UUID id);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Dataset> findLockedByName(String name);

    /** Creates an empty dataset with the default settings, unless the name exists. */
    @Modifying
    @NativeQuery(
            "insert into dataset (id, name, revision, purged_to, keep_originals, views, created_at) values (gen_random_uuid(), :name, 0, 0, true, '{}', now()) on conflict (name) do nothing")
    void insertIfAbsent(String name);

    @Lock(LockModeType.PESSIMISTIC_READ)
    Optional<Dataset> findSharedByName(String name);

    @Query("select d from Dataset d where d.name > :name and (:restricted = false or d.name in :names) order by d.name")
    List<Dataset> findPage(String name, boolean restricted, List<String> names, Limit limit);

    @NativeQuery("select distinct dataset_id from sequence where removed_in is not null")
    List<UUID> findIdsWithRemovedSequences();

    static ConflictException createDeletedError(String name) {
        return new ConflictException(List.of("the dataset '" + name + "' has been deleted"));
    }

    @NativeQuery("select id from dataset where id = any(:ids)")
    List<UUID> selectExistingIds(UUID[] ids);
}
