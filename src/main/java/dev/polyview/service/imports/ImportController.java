package dev.polyview.service.imports;

import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.UploadBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/datasets/{name}")
@Tag(name = "Datasets")
class ImportController {
    static final String REPLACE_DESCRIPTION =
            "Whether different files, label or actor may replace those of an existing sequence with the same name";

    private final ImportService importService;

    ImportController(ImportService importService) {
        this.importService = importService;
    }

    @PostMapping(
            path = "/imports",
            consumes = {"application/zip", "application/x-zip-compressed", "application/octet-stream"})
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(
            summary = "Import a zip of recordings",
            description =
                    "The zip contains manifest.csv, with the columns sequence, actor, label, view and file, and the files that it lists. With a pattern, no manifest is needed. The import is atomic. The fields similarLabels, restoreActors and create of importParts are also accepted as query parameters.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @io.swagger.v3.oas.annotations.media.Content(
                                            mediaType = "application/zip",
                                            schema = @Schema(type = "string", format = "binary"))))
    JobStatus importArchive(
            @PathVariable String name,
            @Parameter(description = REPLACE_DESCRIPTION) @RequestParam(defaultValue = "false") boolean replace,
            @Parameter(
                            description =
                                    "Extracts each file's actor, label and view from its path, instead of using a manifest",
                            example = "{actor}/{label}_{take}_{view}.mp4")
                    @RequestParam(required = false)
                    @Nullable
                    String pattern,
            @Parameter(description = "The frame labels that mark idle frames, which are not imported")
                    @RequestParam(required = false)
                    @Nullable
                    List<String> idle,
            @Parameter(
                            description =
                                    "Reports what would be imported, skipped and rejected, without changing the dataset")
                    @RequestParam(defaultValue = "false")
                    boolean dryRun,
            // Further documented parameters would change this method's signature in generated Java clients.
            @Parameter(hidden = true) @RequestParam(required = false) @Nullable String similarLabels,
            @Parameter(hidden = true) @RequestParam(required = false) @Nullable List<String> restoreActors,
            @Parameter(hidden = true) @RequestParam(defaultValue = "false") boolean create,
            HttpServletRequest request) {
        return importService.importArchive(
                Caller.current(),
                IdempotencyToken.of(request),
                name,
                new ImportRequest(List.of(), replace, pattern, idle, dryRun, similarLabels, restoreActors, create),
                UploadBody.of(request));
    }

    @PostMapping(path = "/parts", consumes = "application/octet-stream")
    @Operation(
            summary = "Upload a part of a large archive",
            description = "A part has at most 64 MB, and expires after a day. The dataset need not exist yet.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @io.swagger.v3.oas.annotations.media.Content(
                                            schema = @Schema(type = "string", format = "binary"))))
    ArchivePart uploadPart(@PathVariable String name, HttpServletRequest request) {
        return importService.uploadPart(Caller.current(), name, UploadBody.of(request));
    }

    @GetMapping("/parts")
    @Operation(summary = "List the parts that have been uploaded")
    List<ArchivePart> listParts(@PathVariable String name) {
        return importService.listParts(Caller.current(), name);
    }

    @PostMapping("/imports/json")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @IdempotencyKey
    @Operation(
            summary = "Import a zip that was uploaded in parts",
            description = "After a dry run, the parts remain available.")
    JobStatus importParts(
            @PathVariable String name,
            @Valid @org.springframework.web.bind.annotation.RequestBody ImportRequest request,
            HttpServletRequest httpRequest) {
        return importService.importParts(Caller.current(), IdempotencyToken.of(httpRequest), name, request);
    }

    @GetMapping("/imports/{id}")
    @Operation(summary = "Read an import's report")
    ImportReport getImport(@PathVariable String name, @PathVariable UUID id) {
        return importService.getReport(Caller.current(), name, id);
    }
}
