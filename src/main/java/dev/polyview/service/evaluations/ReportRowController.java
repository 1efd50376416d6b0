package dev.polyview.service.evaluations;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.BinaryResponse;
import dev.polyview.service.web.CsvExporter;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Serves a report as flat rows, for dashboards and spreadsheets. */
@RestController
@RequestMapping("/v1/evaluations/{id}")
@Tag(name = "Evaluations")
class ReportRowController {
    private static final String SCOPE_DESCRIPTION =
            "Filters by scope: overall, actor, restart, label, confusion, mistake or prediction";
    private static final List<String> CSV_HEADER =
            List.of("scope", "actor", "sequence", "restart", "label", "predicted", "metric", "value");

    private final EvaluationService evaluationService;

    ReportRowController(EvaluationService evaluationService) {
        this.evaluationService = evaluationService;
    }

    @GetMapping("/rows")
    @Operation(summary = "Read a report as flat rows")
    List<ReportRow> getEvaluationRows(
            @Parameter(description = EvaluationController.REFERENCE_DESCRIPTION) @PathVariable String id,
            @Parameter(description = SCOPE_DESCRIPTION) @RequestParam(required = false) @Nullable String scope) {
        List<ReportRow.Scope> scopes = Arrays.stream(ReportRow.Scope.values())
                .filter(candidate -> scope == null || candidate.toString().equals(scope))
                .toList();
        if (scopes.isEmpty()) {
            throw new BadInputException("scope must be one of %s", Arrays.toString(ReportRow.Scope.values()));
        }
        EvaluationReport report = evaluationService.getReport(Caller.current(), id);
        return scopes.stream()
                .flatMap(rowScope -> ReportRow.fromReport(report, rowScope))
                .toList();
    }

    @GetMapping(path = "/rows.csv", produces = "text/csv;charset=UTF-8")
    @Operation(
            summary = "Read the same rows as CSV",
            description = "Text that a spreadsheet would interpret as a formula is prefixed with an apostrophe.")
    @BinaryResponse
    byte[] getEvaluationCsv(
            @Parameter(description = EvaluationController.REFERENCE_DESCRIPTION) @PathVariable String id,
            @Parameter(description = SCOPE_DESCRIPTION) @RequestParam(required = false) @Nullable String scope) {
        return CsvExporter.toCsv(
                CSV_HEADER,
                getEvaluationRows(id, scope).stream()
                        .map(row -> Arrays.<@Nullable Object>asList(
                                row.scope(),
                                row.actor(),
                                row.sequence(),
                                row.restart(),
                                row.label(),
                                row.predicted(),
                                row.metric(),
                                row.value())));
    }
}
