package dev.polyview.service.web;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the retries of one request for {@link IdempotencyService}.
 *
 * @param key the Idempotency-Key header, or null if the request has none
 */
public record IdempotencyToken(@Nullable String key, String callerName, String path) {
    static final String KEY_HEADER = "Idempotency-Key";

    public static IdempotencyToken of(HttpServletRequest request) {
        return new IdempotencyToken(
                request.getHeader(KEY_HEADER), request.getUserPrincipal().getName(), request.getRequestURI());
    }
}
