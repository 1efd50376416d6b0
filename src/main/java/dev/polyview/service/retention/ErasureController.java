package dev.polyview.service.retention;

import dev.polyview.service.security.Caller;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import java.util.UUID;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/erasures")
@Tag(name = "Erasures", description = "Deletion of a person's recordings, and of the models trained on them")
@RequiresScope(Scope.ADMIN)
class ErasureController {

    private final ErasureService erasureService;

    ErasureController(ErasureService erasureService) {
        this.erasureService = erasureService;
    }

    @PostMapping
    @IdempotencyKey
    @Operation(
            summary = "Erase an actor from a dataset",
            description =
                    "Immediately deletes the actor's recordings and features, fails the jobs that are reading the dataset, removes the actor's name from reports, makes imports skip the actor, and lists the projections and models that were trained on the actor.")
    Erasure eraseActor(@Valid @RequestBody ErasureRequest request, HttpServletRequest httpRequest) {
        return erasureService.eraseActor(Caller.current(), IdempotencyToken.of(httpRequest), request);
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read what remains after an erasure")
    Erasure getErasure(@PathVariable UUID id) {
        return erasureService.getErasure(Caller.current(), id);
    }

    @DeleteMapping("/{id}/learned")
    @Operation(
            summary = "Delete the projections and models that an erasure lists",
            description = "The models' aliases and timelines are also deleted.")
    Erasure deleteLearned(@PathVariable UUID id) {
        return erasureService.deleteTrainedResources(Caller.current(), id);
    }
}
