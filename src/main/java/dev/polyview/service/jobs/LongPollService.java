package dev.polyview.service.jobs;

import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.config.VitalThreadMonitor;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.Scope;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

/**
 * Holds the requests that wait for a job to finish, without a thread for each. One query checks all of their jobs.
 * A client that disconnects is not noticed, so the oldest polls are answered early if there are too many.
 */
@Service
class LongPollService {
    /** The maximum delay before a job that finished on another instance is noticed. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private record Poll(UUID jobId, long deadlineNanos, CompletableFuture<JobStatus> status) {}

    private final JobRepository jobs;
    private final Queue<Poll> polls = new ConcurrentLinkedQueue<>();
    private final ScheduledExecutorService executor;
    private volatile boolean stopping;

    LongPollService(JobRepository jobs, VitalThreadMonitor monitor) {
        this.jobs = jobs;
        executor = monitor.createExecutor("long-polls", 1);
        var _ = executor.scheduleWithFixedDelay(this::completePolls, 0, POLL_INTERVAL.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** The result completes when the job finishes, {@code timeout} elapses or the service stops. */
    CompletableFuture<JobStatus> waitForJob(Caller caller, UUID jobId, Duration timeout) {
        // The poll is registered first, so that it cannot miss a job that finishes just after it is read.
        Poll poll = new Poll(jobId, System.nanoTime() + timeout.toNanos(), new CompletableFuture<>());
        polls.add(poll);
        boolean isWaiting = false;
        try {
            Job job = jobs.requireById(jobId);
            job.requireAccess(caller, Scope.READ);
            isWaiting = !job.isFinished() && timeout.isPositive() && !stopping;
            return isWaiting ? poll.status : CompletableFuture.completedFuture(job.toStatus());
        } finally {
            if (!isWaiting) {
                polls.remove(poll);
            }
        }
    }

    void notifyJobFinished() {
        if (!stopping) {
            executor.execute(this::completePolls);
        }
    }

    @EventListener(ContextClosedEvent.class)
    void releaseWaitingRequests() {
        stopping = true;
        completePolls();
    }

    @PreDestroy
    void stopExecutor() {
        executor.shutdownNow();
    }

    private void completePolls() {
        List<Poll> current = List.copyOf(polls);
        if (current.isEmpty()) {
            return;
        }
        try {
            Map<UUID, Job> jobsById = jobs
                    .findAllById(current.stream().map(Poll::jobId).distinct().toList())
                    .stream()
                    .collect(Collectors.toMap(Job::id, job -> job));
            for (int index = 0; index < current.size(); index++) {
                Poll poll = current.get(index);
                Job job = jobsById.get(poll.jobId);
                if (job == null) {
                    poll.status.completeExceptionally(new NotFoundException("job", poll.jobId));
                } else if (job.isFinished()
                        || stopping
                        || System.nanoTime() - poll.deadlineNanos >= 0
                        || current.size() - index > ResourceConfiguration.MAX_LONG_POLLS) {
                    poll.status.complete(job.toStatus());
                }
            }
        } catch (RuntimeException | OutOfMemoryError exception) {
            current.forEach(poll -> poll.status.completeExceptionally(exception));
        }
        polls.removeIf(poll -> poll.status.isDone());
    }
}
