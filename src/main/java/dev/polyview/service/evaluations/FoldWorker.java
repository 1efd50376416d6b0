package dev.polyview.service.evaluations;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.TransientFailure;
import dev.polyview.service.jobs.WorkerState;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Lets an idle worker compute folds of another worker's evaluation. */
@Component
class FoldWorker {
    private static final Logger LOG = LoggerFactory.getLogger(FoldWorker.class);
    private static final Duration LEASE_RENEWAL_INTERVAL = Duration.ofSeconds(1);

    private final FoldQueue foldQueue;
    private final EvaluationJob evaluationJob;
    private final WorkerState workerState;
    private final PolyviewProperties properties;
    /**
     * The jobs for which a fold had a non-transient failure on this worker. The worker that runs the job computes
     * those folds again, and either completes them or reports the error.
     */
    private final Set<UUID> skippedJobIds = new HashSet<>();

    FoldWorker(
            FoldQueue foldQueue, EvaluationJob evaluationJob, WorkerState workerState, PolyviewProperties properties) {
        this.foldQueue = foldQueue;
        this.evaluationJob = evaluationJob;
        this.workerState = workerState;
        this.properties = properties;
    }

    @Scheduled(fixedDelay = 200)
    void pollForFolds() {
        try {
            if (properties.runsJobs() && workerState.isIdle()) {
                foldQueue.findBatchWithUnclaimedFolds(skippedJobIds).ifPresent(this::computeFolds);
            }
        } catch (DataAccessException | TransactionException exception) {
            LOG.debug("Polling for folds failed", exception);
        }
    }

    private void computeFolds(FoldQueue.FoldBatch batch) {
        LOG.info("Computing folds of job {}", batch.jobId());
        try {
            evaluationJob.computeUnclaimedFolds(
                    batch, workerState.createTaskContext(LEASE_RENEWAL_INTERVAL, _ -> foldQueue.renewLeases(batch)));
        } catch (RuntimeException | OutOfMemoryError exception) {
            if (TransientFailure.classifyFailure(exception).isEmpty()) {
                skippedJobIds.add(batch.jobId());
            }
            LOG.info("Stopped computing folds of job {}: {}", batch.jobId(), exception.toString());
        }
    }
}
