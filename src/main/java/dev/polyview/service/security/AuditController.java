package dev.polyview.service.security;

import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access")
class AuditController {

    private final AuditService auditService;

    AuditController(AuditService auditService) {
        this.auditService = auditService;
    }

    @GetMapping("/v1/audit")
    @RequiresScope(Scope.ADMIN)
    @Operation(summary = "List the modifying requests, newest first")
    Page<AuditEntry> listAuditEntries(@Valid @ParameterObject PageParameters paging) {
        return auditService.listEntries(paging);
    }
}
