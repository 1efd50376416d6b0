package dev.polyview.service.comparisons;

import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.security.Caller;
import dev.polyview.service.snapshots.SnapshotService;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** Submits comparison jobs, and reads and deletes their reports. */
@Service
class ComparisonService {
    private final ComparisonRepository comparisons;
    private final ComparisonJob comparisonJob;
    private final SnapshotService snapshotService;
    private final JobQueue jobQueue;
    private final IdempotencyService idempotency;

    ComparisonService(
            ComparisonRepository comparisons,
            ComparisonJob comparisonJob,
            SnapshotService snapshotService,
            JobQueue jobQueue,
            IdempotencyService idempotency) {
        this.comparisons = comparisons;
        this.comparisonJob = comparisonJob;
        this.snapshotService = snapshotService;
        this.jobQueue = jobQueue;
        this.idempotency = idempotency;
    }

    JobStatus submitComparison(Caller caller, IdempotencyToken token, ComparisonRequest request) {
        return idempotency.executeOnce(
                token,
                request,
                JobStatus.class,
                () -> jobQueue.submit(
                        caller,
                        comparisonJob,
                        CandidateResolver.resolveParameters(
                                request,
                                snapshotService.createSnapshot(
                                        caller, request.dataset(), request.select(), request.excludeActors()))));
    }

    Page<ComparisonSummary> listComparisons(Caller caller, PageParameters paging) {

        return paging.toPage(
                caller.restricted()
                        ? comparisons.findByDatasetInAndPositionLessThanOrderByPositionDesc(
                                caller.datasets(), paging.beforePosition(), paging.queryLimit())
                        : comparisons.findByPositionLessThanOrderByPositionDesc(
                                paging.beforePosition(), paging.queryLimit()),
                ComparisonSummary::position,
                Function.identity());
    }

    ComparisonReport getReport(Caller caller, UUID id) {
        return getComparison(caller, id).report();
    }

    void deleteComparison(Caller caller, UUID id) {
        comparisons.delete(getComparison(caller, id));
    }

    /** Requires access to the dataset of the comparison. */
    private Comparison getComparison(Caller caller, UUID id) {
        Comparison comparison = comparisons.findById(id).orElseThrow(() -> new NotFoundException("comparison", id));
        caller.requireDatasetAccess(comparison.dataset());
        return comparison;
    }
}
