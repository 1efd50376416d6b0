package dev.polyview.service.jobs;

import dev.polyview.service.database.ReportStore;
import dev.polyview.service.errors.NotFoundException;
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

/** Owns the {@code job} table. Its reports are the errors of failed jobs. */
interface JobRepository extends JpaRepository<Job, UUID>, ReportStore {
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Job> findLockedById(UUID id);

    /** Lists jobs, newest first. If {@code restricted}, lists only those of the given datasets and models. */
    @Query("""
            select j from Job j
            where j.position < :beforePosition
              and (:restricted = false or j.dataset in :datasets or (j.dataset is null and j.model in :models))
            order by j.position desc""")
    List<Job> findPage(
            long beforePosition, boolean restricted, List<String> datasets, List<String> models, Limit limit);

    @NativeQuery("select count(*) from job where finished_at is null and state = :state")
    int countUnfinished(String state);

    /** Imports are excluded, because they read no earlier revision. The order by id is the locking order. */
    @NativeQuery("select id from job where finished_at is null and dataset = :dataset and kind <> 'import' order by id")
    List<UUID> findIdsReading(String dataset);

    @NativeQuery("select id from job where finished_at is null and dataset = :dataset and kind = :kind")
    List<UUID> findUnfinishedIds(String dataset, String kind);

    @NativeQuery("select id from job where id = any(:ids) and (finished_at is not null) = :finished")
    List<UUID> selectIds(UUID[] ids, boolean finished);

    @Override
    @NativeQuery("select id from job where dataset = :dataset and error is not null order by id")
    List<UUID> findReportIds(String dataset);

    @Override
    @NativeQuery("select error from job where id = :id for update")
    Optional<String> findReportJson(UUID id);

    @Override
    @Modifying
    @NativeQuery("update job set error = :json where id = :id")
    void updateReportJson(UUID id, String json);

    default Job requireById(UUID id) {
        return findById(id).orElseThrow(() -> new NotFoundException("job", id));
    }
}
