package dev.polyview.service.evaluations;

import dev.polyview.service.database.ReportStore;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;

/** Owns the {@code evaluation} table. Evaluations that belong to a comparison are neither listed nor the latest. */
interface EvaluationRepository extends JpaRepository<Evaluation, UUID>, ReportStore {

    List<EvaluationSummary> findByComparisonIdIsNullAndPositionLessThanOrderByPositionDesc(long position, Limit limit);

    List<EvaluationSummary> findByComparisonIdIsNullAndDatasetInAndPositionLessThanOrderByPositionDesc(
            List<String> datasets, long position, Limit limit);

    Optional<Evaluation> findFirstByComparisonIdIsNullAndDatasetOrderByPositionDesc(String dataset);

    @Override
    @NativeQuery("select id from evaluation where dataset = :dataset order by id")
    List<UUID> findReportIds(String dataset);

    @Override
    @NativeQuery("select report from evaluation where id = :id for update")
    Optional<String> findReportJson(UUID id);

    @Override
    @Modifying
    @NativeQuery("update evaluation set report = :json where id = :id")
    void updateReportJson(UUID id, String json);
}
