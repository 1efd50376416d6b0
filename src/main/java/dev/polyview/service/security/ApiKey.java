package dev.polyview.service.security;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored API key without its secret. It is restricted if {@code datasets} or {@code models} is not null. */
@Schema(name = "Key")
record ApiKey(
        @Schema(example = "kiosk") String name,
        List<Scope> scopes,
        @Nullable List<String> datasets,
        @Nullable List<String> models,
        @Nullable Integer requestsPerSecond,

        @Schema(description = "True if the secret is single-use and has not been exchanged yet")
        boolean once,

        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant revokedAt) {

    static final String CALLER_NAME_PREFIX = "key:";

    Caller toCaller(int defaultRequestsPerSecond) {
        return new Caller(
                CALLER_NAME_PREFIX + name,
                once ? List.of() : scopes,
                datasets != null || models != null,
                requireNonNullElse(datasets, List.of()),
                requireNonNullElse(models, List.of()),
                requireNonNullElse(requestsPerSecond, defaultRequestsPerSecond));
    }
}
