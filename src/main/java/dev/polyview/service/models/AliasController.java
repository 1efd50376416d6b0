package dev.polyview.service.models;

import dev.polyview.service.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/models/{name}/aliases")
@Tag(name = "Models")
class AliasController {
    record AliasRequest(@Schema(example = "3") @NotNull Integer version) {}

    private final AliasService aliasService;

    AliasController(AliasService aliasService) {
        this.aliasService = aliasService;
    }

    @GetMapping
    @Operation(summary = "List a model's aliases")
    List<Alias> listAliases(@PathVariable String name) {
        return aliasService.listAliases(Caller.current(), name);
    }

    @PutMapping("/{alias}")
    @Operation(summary = "Point an alias at a version")
    Alias setAlias(@PathVariable String name, @PathVariable String alias, @Valid @RequestBody AliasRequest request) {
        return aliasService.setAlias(Caller.current(), name, alias, request.version());
    }

    @DeleteMapping("/{alias}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete an alias")
    void deleteAlias(@PathVariable String name, @PathVariable String alias) {
        aliasService.deleteAlias(Caller.current(), name, alias);
    }
}
