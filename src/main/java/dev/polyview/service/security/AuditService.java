package dev.polyview.service.security;

import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** Reads the audit log, which {@link AuditInterceptor} writes. */
@Service
class AuditService {
    private final AuditRepository audit;

    AuditService(AuditRepository audit) {
        this.audit = audit;
    }

    Page<AuditEntry> listEntries(PageParameters paging) {
        return paging.toPage(
                audit.findBefore(paging.beforePosition(), paging.queryLimit().max()),
                AuditEntry::position,
                Function.identity());
    }
}
