package dev.polyview.service.jobs;

import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.Scope;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads and updates the state of jobs, and wakes the requests that wait for a job to finish. */
@Service
class JobStateService {
    private final JobRepository jobs;
    private final BlobStore blobs;
    private final TransactionTemplate transaction;
    private final LongPollService longPolls;

    JobStateService(JobRepository jobs, BlobStore blobs, TransactionTemplate transaction, LongPollService longPolls) {
        this.jobs = jobs;
        this.blobs = blobs;
        this.transaction = transaction;
        this.longPolls = longPolls;
    }

    Page<JobStatus> listJobs(Caller caller, PageParameters paging) {
        return paging.toPage(
                jobs.findPage(
                        paging.beforePosition(),
                        caller.restricted(),
                        caller.datasets(),
                        caller.models(),
                        paging.queryLimit()),
                Job::position,
                Job::toStatus);
    }

    JobStatus cancelJob(Caller caller, UUID jobId) {
        jobs.requireById(jobId).requireAccess(caller, Scope.WRITE);
        return update(jobId, Job::cancel).toStatus();
    }

    /** Applies the update in a transaction with the job's row locked, and releases the blobs of a finished job. */
    Job update(UUID jobId, Consumer<Job> update) {
        Job updatedJob = Objects.requireNonNull(transaction.execute(_ -> {
            Job job = jobs.findLockedById(jobId).orElseThrow(() -> new NotFoundException("job", jobId));
            update.accept(job);
            return job;
        }));
        if (updatedJob.isFinished()) {
            longPolls.notifyJobFinished();
            blobs.release(jobId);
        }
        return updatedJob;
    }
}
