package dev.polyview.service.models;

import java.util.List;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

/** Owns the {@code model} table, and the version counters in {@code model_name}. */
interface ModelRepository extends JpaRepository<StoredModel, UUID> {

    List<StoredModel> findByNameAndVersionLessThanOrderByVersionDesc(String name, int version, Limit limit);

    @Query(
            "select m from StoredModel m where m.name > :name and (:restricted = false or m.name in :names) and m.version = (select max(o.version) from StoredModel o where o.name = m.name) order by m.name")
    List<StoredModel> findNewestVersions(String name, boolean restricted, List<String> names, Limit limit);

    @Modifying
    @NativeQuery("update model set lineage = :lineage where id = :id")
    void setLineage(UUID id, String[] lineage);

    @NativeQuery(
            "insert into model_name (name, last_version) values (:name, 1) on conflict (name) do update set last_version = model_name.last_version + 1 returning last_version")
    int allocateNextVersion(String name);

    @NativeQuery("select * from model where lineage && cast(:fingerprints as text[]) order by name, version")
    List<StoredModel> findByLineage(String[] fingerprints);

    @NativeQuery("select id from model where id = any(:ids)")
    List<UUID> selectExistingIds(UUID[] ids);

    /** Unlike {@code deleteById}, this succeeds if another transaction deletes the row first. */
    @Modifying
    @NativeQuery("delete from model where id = :id")
    void deleteIfPresent(UUID id);
}
