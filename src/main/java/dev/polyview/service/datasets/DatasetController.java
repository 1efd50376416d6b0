package dev.polyview.service.datasets;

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
@RequestMapping("/v1/datasets")
@Tag(name = "Datasets", description = "Labelled recordings")
class DatasetController {

    private final DatasetService datasetService;

    DatasetController(DatasetService datasetService) {
        this.datasetService = datasetService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @IdempotencyKey
    @Operation(summary = "Create an empty dataset")
    DatasetResponse createDataset(@Valid @RequestBody DatasetRequest request, HttpServletRequest httpRequest) {
        return datasetService.createDataset(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping
    @Operation(summary = "List datasets by name")
    Page<DatasetResponse> listDatasets(@Valid @ParameterObject PageParameters paging) {
        return datasetService.listDatasets(Caller.current(), paging);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a dataset")
    DatasetResponse getDataset(@PathVariable String name) {
        return datasetService.describeDataset(Caller.current(), name);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            summary = "Delete a dataset with its recordings",
            description = "Projections, models and evaluations that were created from it are not deleted.")
    void deleteDataset(@PathVariable String name) {
        datasetService.deleteDataset(Caller.current(), name);
    }

    @GetMapping("/{name}/health")
    @Operation(
            summary = "Read a dataset's health report",
            description =
                    "Lists duplicates, missing views, constant clips, constant columns, and labels with too few actors.")
    DatasetHealthReport getDatasetHealth(@PathVariable String name) {
        return datasetService.getHealthReport(Caller.current(), name);
    }

    @GetMapping("/{name}/sequences")
    @Operation(summary = "List a dataset's sequences by name")
    Page<StoredSequence> listSequences(
            @PathVariable String name,
            @Parameter(description = "Filters by actor") @RequestParam(required = false) @Nullable String actor,
            @Parameter(description = "Filters by label") @RequestParam(required = false) @Nullable String label,
            @Valid @ParameterObject PageParameters paging) {
        return datasetService.listSequences(Caller.current(), name, actor, label, paging);
    }
}
