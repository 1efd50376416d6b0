package dev.polyview.service.security;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

record AuditEntry(
        @JsonIgnore long position,
        @JsonProperty("at") Instant time,
        @Schema(example = "key:kiosk") String caller,
        @Schema(example = "createModel") String operation,
        @Schema(example = "/v1/models") String path,
        String requestId,

        @Schema(
                description =
                        "The HTTP status. Null while the request runs, or if the service stopped before responding")
        @Nullable
        Integer status,

        @Schema(description = "The path of the created resource") @JsonProperty("made") @Nullable
        String createdPath) {}
