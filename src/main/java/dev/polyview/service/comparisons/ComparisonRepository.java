package dev.polyview.service.comparisons;

import dev.polyview.service.database.ReportStore;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;

/** Owns the {@code comparison} table. */
interface ComparisonRepository extends JpaRepository<Comparison, UUID>, ReportStore {
    List<ComparisonSummary> findByPositionLessThanOrderByPositionDesc(long position, Limit limit);

    List<ComparisonSummary> findByDatasetInAndPositionLessThanOrderByPositionDesc(
            List<String> datasets, long position, Limit limit);

    @Override
    @NativeQuery("select id from comparison where dataset = :dataset order by id")
    List<UUID> findReportIds(String dataset);

    @Override
    @NativeQuery("select report from comparison where id = :id for update")
    Optional<String> findReportJson(UUID id);

    @Override
    @Modifying
    @NativeQuery("update comparison set report = :json where id = :id")
    void updateReportJson(UUID id, String json);
}
