package dev.polyview.service.jobs;

import dev.polyview.service.security.Caller;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/jobs")
@Tag(name = "Jobs", description = "Background tasks: imports, training, evaluations, comparisons and timelines")
class JobController {
    private static final double MAX_WAIT_SECONDS = 300;

    private final JobStateService stateService;
    private final LongPollService longPolls;

    JobController(JobStateService stateService, LongPollService longPolls) {
        this.stateService = stateService;
        this.longPolls = longPolls;
    }

    @GetMapping
    @Operation(summary = "List jobs, newest first")
    Page<JobStatus> listJobs(@Valid @ParameterObject PageParameters paging) {
        return stateService.listJobs(Caller.current(), paging);
    }

    @GetMapping("/{id}")
    @RequiresScope({Scope.PREDICT, Scope.READ})
    @Operation(summary = "Read a job, or wait for it to finish")
    CompletableFuture<JobStatus> getJob(
            @PathVariable UUID id,
            @Parameter(
                            description =
                                    "Long polling: respond when the job finishes, or after this many seconds (at most 300)",
                            example = "30")
                    @RequestParam(defaultValue = "0")
                    double wait) {
        Duration timeout = Duration.ofMillis((long) (1000 * Math.clamp(wait, 0, MAX_WAIT_SECONDS)));
        return longPolls.waitForJob(Caller.current(), id, timeout);
    }

    @PostMapping("/{id}/cancel")
    @RequiresScope({Scope.PREDICT, Scope.WRITE})
    @Operation(
            summary = "Cancel a job",
            description = "A cancelled job stores no result. Cancelling a finished job has no effect.")
    JobStatus cancelJob(@PathVariable UUID id) {
        return stateService.cancelJob(Caller.current(), id);
    }
}
