package dev.polyview.service.imports;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.recordings.ViewPayload;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartHttpServletRequest;

@RestController
@RequestMapping("/v1/datasets/{name}/sequences")
@Tag(name = "Datasets")
class SequenceController {
    private static final Set<String> VIEW_SETTINGS = Set.of("start", "end", "offset", "rate");

    record SequenceRequest(
            @Schema(example = "actor-1-wave-3") String name,
            @Schema(example = "actor-1") String actor,
            @Schema(example = "wave") String label,
            @Nullable Map<String, String> tags,
            @NotNull List<@NotNull ViewPayload> views,

            @Schema(
                    description = ImportRequest.SIMILAR_LABELS_DESCRIPTION,
                    allowableValues = {"merge", "keep"})
            @Nullable
            String similarLabels,

            @Schema(description = ImportRequest.RESTORE_ACTORS_DESCRIPTION) @Nullable
            List<@NotNull String> restoreActors) {}

    private final SequenceUploadService uploadService;

    SequenceController(SequenceUploadService uploadService) {
        this.uploadService = uploadService;
    }

    @PostMapping(consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @ResponseStatus(HttpStatus.CREATED)
    @IdempotencyKey
    @Operation(
            summary = "Upload one sequence",
            description =
                    "Send the fields name, actor and label, and a file for each view in a part named after it: `curl -F name=actor-1-wave-3 -F actor=actor-1 -F label=wave -F front=@front.mp4`. The fields similarLabels and restoreActors are as for uploadSequenceJson. Other fields are tags.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content = @Content(schema = @Schema(ref = "SequenceForm"))))
    ImportReport uploadSequence(
            @PathVariable String name,
            @Parameter(description = ImportController.REPLACE_DESCRIPTION) @RequestParam(defaultValue = "false")
                    boolean replace,
            @Parameter(hidden = true) @RequestParam(required = false) @Nullable String similarLabels,
            @Parameter(hidden = true) @RequestParam(required = false) @Nullable List<String> restoreActors,
            MultipartHttpServletRequest request) {
        return uploadService.uploadSequence(
                Caller.current(),
                IdempotencyToken.of(request),
                name,
                new SequenceUploadService.Options(replace, similarLabels, restoreActors),
                tempFiles -> parseForm(request, tempFiles));
    }

    @PostMapping(path = "/json", consumes = MediaType.APPLICATION_JSON_VALUE)
    @ResponseStatus(HttpStatus.CREATED)
    @IdempotencyKey
    @Operation(
            summary = "Upload one sequence as JSON",
            description = "For generated clients, which cannot send parts with arbitrary names.")
    ImportReport uploadSequenceJson(
            @PathVariable String name,
            @Parameter(description = ImportController.REPLACE_DESCRIPTION) @RequestParam(defaultValue = "false")
                    boolean replace,
            @Valid @RequestBody SequenceRequest request,
            HttpServletRequest httpRequest) {
        return uploadService.uploadSequence(
                Caller.current(),
                IdempotencyToken.of(httpRequest),
                name,
                new SequenceUploadService.Options(replace, request.similarLabels, request.restoreActors),
                tempFiles -> new SequenceUploadService.Upload(
                        StagedSequence.of(
                                request.name,
                                request.actor,
                                request.label,
                                request.tags == null ? Map.of() : request.tags),
                        UploadedViews.of(request.views, tempFiles)));
    }

    private static SequenceUploadService.Upload parseForm(MultipartHttpServletRequest request, TempFiles tempFiles) {
        UploadedViews views = UploadedViews.of(request, tempFiles);
        Map<String, String> fields = new TreeMap<>(views.fields());
        List.of("replace", "similarLabels", "restoreActors").forEach(fields::remove);
        for (String field : fields.keySet()) {
            if (VIEW_SETTINGS.contains(field) || field.contains(":")) {
                throw new BadInputException(
                        "the field '%s' belongs to no view; expected VIEW:start, VIEW:end, VIEW:offset or VIEW:rate",
                        field);
            }
        }
        return new SequenceUploadService.Upload(
                StagedSequence.of(fields.remove("name"), fields.remove("actor"), fields.remove("label"), fields),
                views);
    }
}
