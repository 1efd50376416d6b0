package dev.polyview.service.evaluations;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.validation.FoldResult;
import dev.polyview.service.jobs.JobLookupService;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Owns the {@code fold} table, a work queue with leases. The job's worker claims folds one by one, and so can idle
 * workers. Folds are deterministic, so one whose lease expires is computed again.
 *
 * <p>Folds are not db-scheduler tasks, because the evaluation's job occupies a scheduler thread while it waits. Its folds
 * would get only the remaining threads, and none if every thread runs such a job.
 */
@Component
public class FoldQueue {
    private static final String BATCH_CONDITION = " job_id = :job and candidate = :candidate ";
    private static final String LEASE_EXPIRY = "now() + interval '5 seconds'";
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** The folds of one evaluation. A comparison job has a batch for each candidate. */
    record FoldBatch(UUID jobId, int candidateIndex, EvaluationParameters parameters) {}

    private final JdbcClient sql;
    private final JobLookupService jobLookup;
    /** The folds of another worker's job that this worker has claimed. */
    private final Set<Integer> assistedFolds = ConcurrentHashMap.newKeySet();

    FoldQueue(JdbcClient sql, JobLookupService jobLookup, MeterRegistry meters) {
        this.jobLookup = jobLookup;
        this.sql = sql;
        Gauge.builder(
                        "polyview.folds.waiting",
                        () -> sql.sql("select count(*) from fold where claimed_until is null and job_id = any(?)")
                                .param(findJobsWithUnclaimedFolds().toArray(UUID[]::new))
                                .query(Integer.class)
                                .single())
                .description("Unclaimed folds, on all instances")
                .register(meters);
    }

    /** Returns all folds' results in order, reusing those of an earlier attempt and of other workers. */
    List<FoldResult> computeAllFolds(
            FoldBatch batch, int foldCount, int concurrency, IntFunction<FoldResult> compute, TaskContext context) {
        prepareStatement(
                        batch,
                        "insert into fold (job_id, candidate, number, plan) select :job, :candidate, generate_series(0, :count - 1), :plan on conflict do nothing")
                .param("count", foldCount)
                .param("plan", JsonMapper.shared().writeValueAsString(batch.parameters))
                .update();
        Set<Integer> claimedFolds = ConcurrentHashMap.newKeySet();
        Map<Integer, FoldResult> results = new ConcurrentSkipListMap<>();
        Runnable collectRemoteResults = () -> prepareStatement(
                        batch,
                        "select number, result from fold where" + BATCH_CONDITION
                                + "and result is not null and number <> all(:knownFolds)")
                .param(
                        "knownFolds",
                        Stream.concat(claimedFolds.stream(), results.keySet().stream())
                                .toArray(Integer[]::new))
                .query(row -> {
                    if (results.put(row.getInt(1), JsonMapper.shared().readValue(row.getString(2), FoldResult.class))
                            == null) {
                        context.reportProgress(1.0 / foldCount);
                    }
                });
        while (true) {
            claimAndCompute(
                    batch,
                    claimedFolds,
                    /* includeExpired= */ true,
                    concurrency,
                    foldIndex -> {
                        collectRemoteResults.run();
                        results.put(foldIndex, storeResult(batch, foldIndex, compute.apply(foldIndex)));
                    },
                    context);
            collectRemoteResults.run();
            if (results.size() == foldCount) {
                return List.copyOf(results.values());
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
    }

    /**
     * Returns the oldest batch with a fold that has waited for half a second. A shorter evaluation finishes before
     * another worker could load it.
     */
    Optional<FoldBatch> findBatchWithUnclaimedFolds(Set<UUID> skippedJobIds) {
        UUID[] jobIds = findJobsWithUnclaimedFolds().stream()
                .filter(jobId -> !skippedJobIds.contains(jobId))
                .toArray(UUID[]::new);
        if (jobIds.length == 0) {
            return Optional.empty();
        }
        return sql.sql("""
            select job_id, candidate, plan from fold
            where claimed_until is null and offered_at < now() - interval '0.5 seconds' and job_id = any(?)
            order by offered_at limit 1
            """)
                .param(jobIds)
                .query((row, _) -> new FoldBatch(
                        row.getObject(1, UUID.class),
                        row.getInt(2),
                        JsonMapper.shared().readValue(row.getString(3), EvaluationParameters.class)))
                .optional();
    }

    void computeUnclaimedFolds(FoldBatch batch, int concurrency, IntFunction<FoldResult> compute, TaskContext context) {
        try {
            claimAndCompute(
                    batch,
                    assistedFolds,
                    /* includeExpired= */ false,
                    concurrency,
                    foldIndex -> storeResult(batch, foldIndex, compute.apply(foldIndex)),
                    context);
        } finally {
            assistedFolds.clear();
        }
    }

    /** Extends the leases of {@link #assistedFolds}, and returns whether the job is still unfinished. */
    boolean renewLeases(FoldBatch batch) {
        prepareStatement(
                        batch,
                        "update fold set claimed_until = " + LEASE_EXPIRY + " where" + BATCH_CONDITION
                                + "and result is null and number = any(:claimedFolds)")
                .param("claimedFolds", assistedFolds.toArray(Integer[]::new))
                .update();
        return !jobLookup.selectUnfinishedJobIds(List.of(batch.jobId)).isEmpty();
    }

    /** Only the job's own worker claims expired leases, so a fold that crashes workers exhausts the job's attempts. */
    private void claimAndCompute(
            FoldBatch batch,
            Set<Integer> claimedFolds,
            boolean includeExpired,
            int concurrency,
            IntConsumer compute,
            TaskContext context) {
        AtomicBoolean failed = new AtomicBoolean();
        context.forEach(concurrency, _ -> {
            try {
                for (Optional<Integer> next = claimNextFold(batch, claimedFolds, includeExpired);
                        next.isPresent() && !failed.get();
                        next = claimNextFold(batch, claimedFolds, includeExpired)) {
                    compute.accept(next.get());
                }
            } catch (RuntimeException | Error exception) {
                failed.set(true);
                throw exception;
            }
        });
    }

    private synchronized Optional<Integer> claimNextFold(
            FoldBatch batch, Set<Integer> claimedFolds, boolean includeExpired) {
        Optional<Integer> claimed = prepareStatement(
                        batch,
                        "update fold set claimed_until = " + LEASE_EXPIRY + " where" + BATCH_CONDITION
                                + "and number = (select number from fold where" + BATCH_CONDITION
                                + "and result is null and (claimed_until is null or (:includeExpired and claimed_until < now() and number <> all(:claimedFolds))) order by claimed_until nulls first, number limit 1 for update skip locked) returning number")
                .param("includeExpired", includeExpired)
                .param("claimedFolds", claimedFolds.toArray(Integer[]::new))
                .query(Integer.class)
                .optional();
        claimed.ifPresent(claimedFolds::add);
        return claimed;
    }

    private FoldResult storeResult(FoldBatch batch, int foldIndex, FoldResult fold) {
        prepareStatement(batch, "update fold set result = :result where" + BATCH_CONDITION + "and number = :number")
                .param("result", JsonMapper.shared().writeValueAsString(fold))
                .param("number", foldIndex)
                .update();
        return fold;
    }

    private JdbcClient.StatementSpec prepareStatement(FoldBatch batch, String statement) {
        return sql.sql(statement).param("job", batch.jobId).param("candidate", batch.candidateIndex);
    }

    public void deleteFoldsOfFinishedJobs() {
        List<UUID> finishedJobIds = jobLookup.selectFinishedJobIds(queryJobIds("select distinct job_id from fold"));
        sql.sql("delete from fold where job_id = any(?)")
                .param(finishedJobIds.toArray(UUID[]::new))
                .update();
    }

    private List<UUID> findJobsWithUnclaimedFolds() {
        return jobLookup.selectUnfinishedJobIds(
                queryJobIds("select distinct job_id from fold where claimed_until is null"));
    }

    private List<UUID> queryJobIds(String query) {
        return sql.sql(query)
                .query((row, _) -> row.getObject("job_id", UUID.class))
                .list();
    }
}
