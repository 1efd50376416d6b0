package dev.polyview.service.predictions;

import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartHttpServletRequest;

@RestController
@RequestMapping("/v1/models/{name}/predictions")
@Tag(name = "Models")
@RequiresScope(value = Scope.PREDICT, audited = false)
class PredictionController {

    private static final String STATES_DESCRIPTION = "Whether to include the Viterbi path of hidden states";

    private final PredictionService predictionService;

    PredictionController(PredictionService predictionService) {
        this.predictionService = predictionService;
    }

    @PostMapping(consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @Operation(
            summary = "Classify one sequence",
            description =
                    "Send a file for one or more of the model's views, each in a part named after it: `curl -F front=@front.mp4 -F side=@side.mp4`.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content = @Content(schema = @Schema(ref = "ViewsForm"))))
    PredictionResponse predict(
            @Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name,
            @Parameter(description = STATES_DESCRIPTION) @RequestParam(defaultValue = "false") boolean states,
            MultipartHttpServletRequest request) {
        return predictionService.predict(
                Caller.current(), name, states, tempFiles -> UploadedViews.of(request, tempFiles));
    }

    @PostMapping(path = "/json", consumes = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            summary = "Classify one sequence sent as JSON",
            description =
                    "For generated clients, which cannot send parts with arbitrary names, and for in-memory samples.")
    PredictionResponse predictJson(
            @Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name,
            @Parameter(description = STATES_DESCRIPTION) @RequestParam(defaultValue = "false") boolean states,
            @Valid @RequestBody PredictionRequest request) {
        return predictionService.predict(
                Caller.current(), name, states, tempFiles -> UploadedViews.of(request.views(), tempFiles));
    }
}
