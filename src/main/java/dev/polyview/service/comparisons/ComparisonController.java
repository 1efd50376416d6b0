package dev.polyview.service.comparisons;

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
import java.util.UUID;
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
@RequestMapping("/v1/comparisons")
@Tag(name = "Comparisons", description = "Comparison of recipes and of view subsets")
class ComparisonController {

    private final ComparisonService comparisonService;

    ComparisonController(ComparisonService comparisonService) {
        this.comparisonService = comparisonService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(summary = "Compare recipes, or subsets of views, on the same folds")
    JobStatus createComparison(@Valid @RequestBody ComparisonRequest request, HttpServletRequest httpRequest) {
        return comparisonService.submitComparison(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping
    @Operation(summary = "List comparisons, newest first")
    Page<ComparisonSummary> listComparisons(@Valid @ParameterObject PageParameters paging) {
        return comparisonService.listComparisons(Caller.current(), paging);
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read a comparison")
    ComparisonReport getComparison(@PathVariable UUID id) {
        return comparisonService.getReport(Caller.current(), id);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a comparison with its candidates' evaluations")
    void deleteComparison(@PathVariable UUID id) {
        comparisonService.deleteComparison(Caller.current(), id);
    }
}
