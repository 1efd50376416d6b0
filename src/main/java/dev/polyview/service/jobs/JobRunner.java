package dev.polyview.service.jobs;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.boot.config.DbSchedulerCustomizer;
import com.github.kagkarlsson.scheduler.boot.config.DbSchedulerStarter;
import com.github.kagkarlsson.scheduler.boot.config.startup.ContextReadyStart;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.config.VitalThreadMonitor;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.errors.ServiceException;
import dev.polyview.service.errors.TransientFailure;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Executes jobs on db-scheduler's thread pool. The scheduled task carries only the job's id. */
@Configuration(proxyBeanMethods = false)
class JobRunner {
    /** Stored in the scheduler's table. */
    static final String TASK_NAME = "job";

    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final int MAX_ATTEMPTS = 5;

    /** Later attempts run exclusively, so that a job that crashes its worker does not exhaust other jobs' attempts. */
    private static final int NON_EXCLUSIVE_ATTEMPTS = 2;

    private static final Duration RETRY_DELAY = Duration.ofSeconds(2);
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);

    private final JobRepository jobs;
    private final JobStateService stateService;
    private final WorkerState workerState;
    private final Map<String, JobHandler<?>> handlersByKind;
    private final MeterRegistry meters;

    JobRunner(
            JobRepository jobs,
            JobStateService stateService,
            WorkerState workerState,
            List<JobHandler<?>> handlers,
            MeterRegistry meters) {
        this.jobs = jobs;
        this.stateService = stateService;
        this.workerState = workerState;
        handlersByKind = handlers.stream().collect(Collectors.toMap(JobHandler::kind, handler -> handler));
        this.meters = meters;
        for (JobState state : List.of(JobState.QUEUED, JobState.RUNNING)) {
            Gauge.builder("polyview.jobs", () -> jobs.countUnfinished(state.name()))
                    .description("Unfinished jobs, on all instances")
                    .tag("state", state.toString())
                    .register(meters);
        }
    }

    /** An instance with the role {@code api} submits jobs, but never starts the scheduler. */
    @Bean
    DbSchedulerStarter schedulerStarter(Scheduler scheduler, PolyviewProperties properties) {
        return properties.runsJobs() ? new ContextReadyStart(scheduler) : () -> {};
    }

    /** The scheduler's polling loop and heartbeats run on monitored executors, which the scheduler shuts down. */
    @Bean
    static DbSchedulerCustomizer schedulerExecutors(VitalThreadMonitor monitor) {
        return new DbSchedulerCustomizer() {
            @Override
            public Optional<ExecutorService> dueExecutor() {
                return Optional.of(monitor.createExecutor("job-polling", 1));
            }

            @Override
            public Optional<ScheduledExecutorService> housekeeperExecutor() {
                return Optional.of(monitor.createExecutor("job-heartbeat", 3));
            }
        };
    }

    @Bean
    Task<Void> jobTask() {
        return Tasks.custom(TASK_NAME, Void.class)
                .onFailure(new FailureHandler.OnFailureRetryLater<>(RETRY_DELAY))
                .onDeadExecutionRevive()
                .execute((instance, _) ->
                        runJob(UUID.fromString(instance.getId())).isFinished()
                                ? new CompletionHandler.OnCompleteRemove<>()
                                : (completion, operations) -> operations.reschedule(completion, Instant.now()));
    }

    private Job runJob(UUID jobId) {
        try (var _ = MDC.putCloseable("jobId", jobId.toString())) {
            boolean exclusive = jobs.requireById(jobId).attemptCount() >= NON_EXCLUSIVE_ATTEMPTS;
            return workerState.runJob(exclusive, () -> {
                Job job = stateService.update(jobId, JobRunner::startOrFail);
                return job.isFinished() ? job : runTimedAttempt(job);
            });
        }
    }

    private static void startOrFail(Job job) {
        if (job.attemptCount() >= MAX_ATTEMPTS) {
            job.fail(Problem.ofInternalError("the job was interrupted " + MAX_ATTEMPTS + " times, and is not retried"));
        } else if (!job.isFinished()) {
            job.start();
        }
    }

    private Job runTimedAttempt(Job job) {
        long startNanos = System.nanoTime();
        Job updatedJob = runAttempt(job, new JobAttempt(stateService, job.id(), job.attemptCount()));
        Duration duration = Duration.ofNanos(System.nanoTime() - startNanos);
        meters.timer(
                        "polyview.job.duration",
                        "kind",
                        job.kind(),
                        "state",
                        updatedJob.state().toString())
                .record(duration);
        LOG.info(
                "The {} job {} has state {} after {} ms",
                job.kind(),
                job.id(),
                updatedJob.state(),
                duration.toMillis());
        return updatedJob;
    }

    private Job runAttempt(Job job, JobAttempt attempt) {
        try {
            Supplier<JobHandler.Result> publishStep = runHandler(
                    Objects.requireNonNull(handlersByKind.get(job.kind())),
                    job,
                    workerState.createTaskContext(PROGRESS_INTERVAL, attempt::reportProgress));
            return attempt.updateIfCurrent(lockedJob -> lockedJob.succeed(publishStep.get()));
        } catch (CancellationException _) {
            // This is a shutdown if the attempt is still current. Otherwise the update is ignored.
            return attempt.updateIfCurrent(Job::requeue);
        } catch (BadInputException exception) {
            return attempt.fail(Problem.from(exception));
        } catch (ServiceException exception) {
            return attempt.fail(Problem.from(exception));
        } catch (OutOfMemoryError _) {
            return attempt.fail(Problem.ofInternalError("the job ran out of memory; increase -Xmx in JAVA_OPTS"));
        } catch (RuntimeException | LinkageError | StackOverflowError exception) {
            TransientFailure failure =
                    TransientFailure.classifyFailure(exception).orElse(null);
            if (failure == TransientFailure.DATABASE) {
                // The scheduler retries the task after RETRY_DELAY.
                throw exception;
            }
            if (failure == TransientFailure.DISK) {
                return attempt.fail(failure.toProblem());
            }
            LOG.error("The {} job {} failed", job.kind(), job.id(), exception);
            return attempt.fail(
                    Problem.ofInternalError("the job failed with an internal error; see the service's log"));
        }
    }

    private static <P> Supplier<JobHandler.Result> runHandler(JobHandler<P> handler, Job job, TaskContext context) {
        return handler.run(job.id(), job.parseParameters(handler.parametersType()), context);
    }
}
