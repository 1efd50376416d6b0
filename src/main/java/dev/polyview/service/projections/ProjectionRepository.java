package dev.polyview.service.projections;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

/** Owns the {@code projection} table. */
interface ProjectionRepository extends JpaRepository<StoredProjection, UUID> {
    Optional<StoredProjection> findByName(String name);

    @Query(
            "select p from StoredProjection p where p.name > :name and (:restricted = false or p.dataset in :datasets) order by p.name")
    List<StoredProjection> findPage(String name, boolean restricted, List<String> datasets, Limit limit);

    @Modifying
    @NativeQuery("update projection set lineage = :lineage where id = :id")
    void setLineage(UUID id, String[] lineage);

    @NativeQuery("select * from projection where lineage && cast(:fingerprints as text[]) order by name")
    List<StoredProjection> findByLineage(String[] fingerprints);

    @NativeQuery("select id from projection where id = any(:ids)")
    List<UUID> selectExistingIds(UUID[] ids);

    @NativeQuery(
            "select distinct fingerprint from projection, unnest(lineage) fingerprint where lineage && cast(:fingerprints as text[]) and starts_with(fingerprint, :prefix)")
    List<String> findRelatedFingerprints(String[] fingerprints, String prefix);

    /** Unlike {@code deleteById}, this succeeds if another transaction deletes the row first. */
    @Modifying
    @NativeQuery("delete from projection where id = :id")
    void deleteIfPresent(UUID id);
}
