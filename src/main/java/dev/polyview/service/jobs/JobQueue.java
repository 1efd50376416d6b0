package dev.polyview.service.jobs;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.OverloadException;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.DiskSpaceGuard;
import java.time.Instant;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Submits jobs, and coordinates them with the deletion of the data that they read. */
@Service
public class JobQueue {
    private final JobRepository jobs;
    private final JobStateService stateService;
    private final Scheduler scheduler;
    private final DiskSpaceGuard diskSpace;
    private final int maxQueuedJobs;

    JobQueue(
            JobRepository jobs,
            JobStateService stateService,
            Scheduler scheduler,
            DiskSpaceGuard diskSpace,
            PolyviewProperties properties) {
        this.jobs = jobs;
        this.stateService = stateService;
        this.scheduler = scheduler;
        this.diskSpace = diskSpace;
        maxQueuedJobs = properties.maxQueuedJobs();
    }

    /** Enqueues a job if and only if the current transaction commits. */
    @Transactional(propagation = Propagation.MANDATORY)
    public <P> JobStatus submit(Caller caller, JobHandler<P> handler, P parameters) {
        if (jobs.countUnfinished(JobState.QUEUED.name()) >= maxQueuedJobs) {
            throw new OverloadException("the job queue has reached its maximum of %d jobs; retry later", maxQueuedJobs);
        }
        diskSpace.reserveSpace(0);
        Job job = jobs.save(new Job(handler.kind(), parameters, handler.getSubject(parameters), caller));
        scheduler.scheduleIfNotExists(
                new TaskInstance<Void>(JobRunner.TASK_NAME, job.id().toString()), Instant.now());
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                scheduler.triggerCheckForDueExecutions();
            }
        });
        return job.toStatus();
    }

    /** Returns whether an unfinished job may still read an earlier revision of the dataset. */
    public boolean hasJobsReading(String dataset) {
        return !jobs.findIdsReading(dataset).isEmpty();
    }

    /** Fails the jobs that {@link #hasJobsReading} counts. None of them publishes after the current transaction commits. */
    @Transactional(propagation = Propagation.MANDATORY)
    public void failJobsReading(String dataset, ConflictException cause) {
        for (UUID jobId : jobs.findIdsReading(dataset)) {
            stateService.update(jobId, job -> job.fail(Problem.from(cause)));
        }
    }
}
