package dev.polyview.service.datasets;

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
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/datasets/{name}")
@Tag(name = "Datasets")
class DatasetEditController {

    private final DatasetEditService editService;

    DatasetEditController(DatasetEditService editService) {
        this.editService = editService;
    }

    @PostMapping("/edits")
    @IdempotencyKey
    @Operation(
            summary = "Relabel sequences, rename an actor, or remove sequences",
            description = "Existing models and reports are unaffected.")
    EditReport editDataset(
            @PathVariable String name, @Valid @RequestBody EditRequest request, HttpServletRequest httpRequest) {
        return editService.editDataset(Caller.current(), IdempotencyToken.of(httpRequest), name, request);
    }

    @GetMapping("/edits")
    @Operation(summary = "List the edits that can be undone, newest first")
    Page<Edit> listEdits(@PathVariable String name, @Valid @ParameterObject PageParameters paging) {
        return editService.listEdits(Caller.current(), name, paging);
    }

    @PostMapping("/edits/{id}/undo")
    @IdempotencyKey
    @Operation(
            summary = "Undo an edit",
            description =
                    "Restores each sequence's former label and actor. Sequences that were changed or removed after the edit are skipped.")
    EditUndoReport undoEdit(@PathVariable String name, @PathVariable UUID id, HttpServletRequest httpRequest) {
        return editService.undoEdit(Caller.current(), IdempotencyToken.of(httpRequest), name, id);
    }
}
