package dev.polyview.service.projections;

import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/projections")
@Tag(name = "Projections", description = "Fusions of views, which models can share")
class ProjectionController {

    private final ProjectionService projectionService;

    ProjectionController(ProjectionService projectionService) {
        this.projectionService = projectionService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(summary = "Fit a projection")
    JobStatus createProjection(@Valid @RequestBody ProjectionRequest request, HttpServletRequest httpRequest) {
        return projectionService.submitProjection(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping
    @Operation(summary = "List projections by name")
    Page<ProjectionDescription> listProjections(@Valid @ParameterObject PageParameters paging) {
        return projectionService.listProjections(Caller.current(), paging);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a projection")
    ProjectionDescription getProjection(@PathVariable String name) {
        return projectionService.describeProjection(Caller.current(), name);
    }

    @GetMapping("/{name}/frames")
    @Operation(summary = "Read a sample of labelled frames in the first three components")
    FrameSample getProjectionFrames(@PathVariable String name) {
        return projectionService.getFrameSample(Caller.current(), name);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            summary = "Delete a projection",
            description = "Models that were trained on it contain a copy, and are unaffected.")
    void deleteProjection(@PathVariable String name) {
        projectionService.deleteProjection(Caller.current(), name);
    }
}
