package dev.polyview.service.models;

import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.BinaryResponse;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.UploadBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/models/{name}/file")
@Tag(name = "Models")
class ModelFileController {
    private static final String ZIP = "application/zip";

    private final ModelFileService modelFiles;

    ModelFileController(ModelFileService modelFiles) {
        this.modelFiles = modelFiles;
    }

    @GetMapping(produces = ZIP)
    @Operation(summary = "Export a model's file", description = "The file contains frames of the training actors.")
    @BinaryResponse
    ResponseEntity<byte[]> exportModel(@Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name) {
        ModelFileService.ExportedFile file = modelFiles.exportModel(Caller.current(), name);
        return ResponseEntity.ok()
                .headers(headers -> headers.setContentDisposition(ContentDisposition.attachment()
                        .filename(file.fileName())
                        .build()))
                .body(file.content().getByteArray());
    }

    @PutMapping(consumes = {ZIP, "application/x-zip-compressed", "application/octet-stream"})
    @ResponseStatus(HttpStatus.CREATED)
    @IdempotencyKey
    @Operation(
            summary = "Import a model's file as the next version of a name",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @io.swagger.v3.oas.annotations.media.Content(
                                            mediaType = ZIP,
                                            schema = @Schema(type = "string", format = "binary"))))
    ModelDescription importModel(@PathVariable String name, HttpServletRequest request) throws IOException {
        return modelFiles.importModel(Caller.current(), IdempotencyToken.of(request), name, UploadBody.of(request));
    }
}
