package dev.polyview.service.jobs;

import dev.polyview.service.database.JsonColumnConverter;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.errors.ForbiddenException;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.Scope;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** A row of the {@code job} table, with its state transitions. {@link JobStateService} applies them under a row lock. */
@Entity
class Job {
    @Immutable
    static class ProblemConverter extends JsonColumnConverter<Problem> {
        ProblemConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    /** The submission order, which the database assigns. */
    @Column(insertable = false, updatable = false)
    private long position;

    private String kind;

    /** The parameters' class depends on {@link #kind}, so no attribute converter can parse them. */
    @Column(name = "plan")
    private String parametersJson;

    @Column(name = "caller")
    private String submitterName;

    private @Nullable String dataset;
    private @Nullable String model;

    @Enumerated(EnumType.STRING)
    private JobState state;

    /** The number of attempts that have started, which is also the number of the current one. */
    @Column(name = "attempt")
    private int attemptCount;

    private double progress;

    @Column(name = "result")
    private @Nullable String resultPath;

    private @Nullable String resultId;

    @Convert(converter = ProblemConverter.class)
    private @Nullable Problem error;

    private Instant createdAt;
    private @Nullable Instant finishedAt;

    Job() {}

    Job(String kind, Object parameters, JobHandler.Subject subject, Caller submitter) {
        id = UUID.randomUUID();
        this.kind = kind;
        parametersJson = JsonMapper.shared().writeValueAsString(parameters);
        submitterName = submitter.name();
        dataset = subject.dataset();
        model = subject.model();
        state = JobState.QUEUED;
        createdAt = Timestamps.now();
    }

    UUID id() {
        return id;
    }

    long position() {
        return position;
    }

    String kind() {
        return kind;
    }

    JobState state() {
        return state;
    }

    int attemptCount() {
        return attemptCount;
    }

    <P> P parseParameters(Class<P> type) {
        return JsonMapper.shared().readValue(parametersJson, type);
    }

    /** The submitter always has access. Another caller needs {@code scope} and access to the job's subject. */
    void requireAccess(Caller caller, Scope scope) {
        boolean canAccessSubject =
                dataset != null ? caller.canAccessDataset(dataset) : model != null && caller.canAccessModel(model);
        if (!caller.name().equals(submitterName) && !(caller.hasScope(scope) && canAccessSubject)) {
            throw new ForbiddenException(
                    "job '%s' was submitted by another caller; it requires the scope %s and access to its dataset or model",
                    id, scope);
        }
    }

    boolean isFinished() {
        return state.isFinished();
    }

    /** Returns false once the job has finished, been requeued, or been taken over by a later attempt. */
    boolean isRunningAttempt(int attemptNumber) {
        return state == JobState.RUNNING && attemptCount == attemptNumber;
    }

    void start() {
        state = JobState.RUNNING;
        attemptCount++;
        progress = 0;
    }

    /** Rounds down to three decimals. */
    void setProgress(double fraction) {
        progress = Math.min(1, Math.floor(1000 * fraction) / 1000);
    }

    /** Returns the job to the queue without counting the attempt, as after a graceful shutdown. */
    void requeue() {
        state = JobState.QUEUED;
        attemptCount--;
    }

    void succeed(JobHandler.Result result) {
        resultPath = result.path();
        resultId = result.id();
        progress = 1;
        finish(JobState.SUCCEEDED);
    }

    /** Has no effect on a finished job. */
    void fail(Problem problem) {
        if (!isFinished()) {
            error = problem;
            finish(JobState.FAILED);
        }
    }

    /** Has no effect on a finished job. */
    void cancel() {
        if (!isFinished()) {
            finish(JobState.CANCELLED);
        }
    }

    JobStatus toStatus() {
        return new JobStatus(
                id,
                kind,
                dataset,
                model,
                submitterName,
                state,
                progress,
                resultPath,
                resultId,
                error,
                createdAt,
                finishedAt);
    }

    private void finish(JobState finalState) {
        state = finalState;
        finishedAt = Timestamps.now();
    }
}
