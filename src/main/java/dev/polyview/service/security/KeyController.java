package dev.polyview.service.security;

import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1")
@Tag(name = "Access", description = "API keys and the audit log")
@RequiresScope(Scope.ADMIN)
class KeyController {

    private final KeyService keyService;

    KeyController(KeyService keyService) {
        this.keyService = keyService;
    }

    @PostMapping("/keys")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Create a key")
    NewKey createKey(@Valid @RequestBody KeyRequest request) {
        return keyService.createKey(request);
    }

    @GetMapping("/keys")
    @Operation(summary = "List keys by name")
    Page<ApiKey> listKeys(@Valid @ParameterObject PageParameters paging) {
        return keyService.listKeys(paging);
    }

    @GetMapping("/keys/{name}")
    @Operation(summary = "Read a key, without its secret")
    ApiKey getKey(@PathVariable String name) {
        return keyService.getKey(name);
    }

    @PostMapping("/keys/{name}/revoke")
    @Operation(summary = "Revoke a key")
    ApiKey revokeKey(@PathVariable String name) {
        return keyService.revokeKey(name);
    }

    @GetMapping("/caller")
    @RequiresScope({})
    @Operation(summary = "Read the caller's permissions")
    Caller getCaller() {
        return Caller.current();
    }

    @PostMapping("/caller/exchange")
    @RequiresScope({})
    @Operation(summary = "Exchange a single-use secret for a permanent one")
    NewKey exchangeKey() {
        return keyService.exchangeKey(Caller.current());
    }
}
