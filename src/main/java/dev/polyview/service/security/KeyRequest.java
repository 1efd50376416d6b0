package dev.polyview.service.security;

import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Future;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(example = "{\"name\": \"kiosk\", \"scopes\": [\"predict\"], \"models\": [\"coach\"]}")
record KeyRequest(
        @Schema(description = "Unique, even among revoked keys")
        @NotNull
        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
        String name,

        @NotEmpty List<@NotNull Scope> scopes,

        @Schema(description = "If datasets or models is set, the key can access only those listed")
        @Size(max = 1000)
        @Nullable
        List<
                        @NotNull
                        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
                        String>
                datasets,

        @Size(max = 1000) @Nullable
        List<
                        @NotNull
                        @Pattern(regexp = NameRules.RESOURCE_NAME_PATTERN, message = NameRules.RESOURCE_NAME_MESSAGE)
                        String>
                models,

        @Schema(description = "The rate limit on each instance. Defaults to the service's limit")
        @Min(1)
        @Max(1_000_000)
        @Nullable
        Integer requestsPerSecond,

        @Future @Nullable Instant expiresAt,

        @Schema(description = "If true, the secret can only be exchanged, once, as for a sign-in link") @Nullable
        Boolean once) {}
