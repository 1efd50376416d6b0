package dev.polyview.service.evaluations;

import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/evaluations")
@Tag(name = "Evaluations", description = "Accuracy on unseen actors")
class EvaluationController {
    static final String REFERENCE_DESCRIPTION = "The id of an evaluation, or DATASET@latest";

    private final EvaluationService evaluationService;

    EvaluationController(EvaluationService evaluationService) {
        this.evaluationService = evaluationService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(summary = "Cross-validate a recipe, or score a stored model")
    JobStatus createEvaluation(@Valid @RequestBody EvaluationRequest request, HttpServletRequest httpRequest) {
        return evaluationService.submitEvaluation(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping
    @Operation(summary = "List evaluations, newest first")
    Page<EvaluationSummary> listEvaluations(
            @Parameter(description = "Filters by dataset") @RequestParam(required = false) @Nullable String dataset,
            @Valid @ParameterObject PageParameters paging) {
        return evaluationService.listEvaluations(Caller.current(), dataset, paging);
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read an evaluation's report")
    EvaluationReport getEvaluation(@Parameter(description = REFERENCE_DESCRIPTION) @PathVariable String id) {
        return evaluationService.getReport(Caller.current(), id);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete an evaluation")
    void deleteEvaluation(@PathVariable UUID id) {
        evaluationService.deleteEvaluation(Caller.current(), id);
    }
}
