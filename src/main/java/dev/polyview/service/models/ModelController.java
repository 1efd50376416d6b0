package dev.polyview.service.models;

import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.naming.ModelReference;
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
@RequestMapping("/v1/models")
@Tag(name = "Models", description = "Trained models, and their predictions")
class ModelController {

    private final ModelRegistry registry;
    private final TrainingService trainingService;

    ModelController(ModelRegistry registry, TrainingService trainingService) {
        this.registry = registry;
        this.trainingService = trainingService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(summary = "Train a model")
    JobStatus createModel(@Valid @RequestBody ModelRequest request, HttpServletRequest httpRequest) {
        return trainingService.submitTraining(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping
    @Operation(summary = "List the newest version of each model, by name")
    Page<ModelDescription> listModels(@Valid @ParameterObject PageParameters paging) {
        return registry.listModels(Caller.current(), paging);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a model")
    ModelDescription getModel(@Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name) {
        return registry.describeModel(Caller.current(), name);
    }

    @GetMapping("/{name}/versions")
    @Operation(summary = "List a model's versions, newest first")
    Page<ModelDescription> listModelVersions(@PathVariable String name, @Valid @ParameterObject PageParameters paging) {
        return registry.listVersions(Caller.current(), name, paging);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a model")
    void deleteModel(
            @Parameter(description = "name deletes all versions, and name@version deletes one") @PathVariable
                    String name) {
        registry.deleteModel(Caller.current(), name);
    }
}
