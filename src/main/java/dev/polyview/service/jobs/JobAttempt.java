package dev.polyview.service.jobs;

import dev.polyview.service.errors.Problem;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * One execution of a job. The attempt number is a fencing token: updates are ignored once the job has been cancelled
 * or taken over by another worker.
 */
final class JobAttempt {
    private final JobStateService stateService;
    private final UUID jobId;
    private final int attemptNumber;

    JobAttempt(JobStateService stateService, UUID jobId, int attemptNumber) {
        this.stateService = stateService;
        this.jobId = jobId;
        this.attemptNumber = attemptNumber;
    }

    /** Stores the progress, from 0 to 1, and returns whether this attempt should continue. */
    boolean reportProgress(double fraction) {
        return updateIfCurrent(job -> job.setProgress(fraction)).isRunningAttempt(attemptNumber);
    }

    Job fail(Problem problem) {
        return updateIfCurrent(job -> job.fail(problem));
    }

    Job updateIfCurrent(Consumer<Job> update) {
        return stateService.update(jobId, job -> {
            if (job.isRunningAttempt(attemptNumber)) {
                update.accept(job);
            }
        });
    }
}
