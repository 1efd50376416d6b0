package dev.polyview.service.security;

import dev.polyview.service.web.HasLocation;
import io.swagger.v3.oas.annotations.media.Schema;

record NewKey(
        @Schema(description = "Returned only in this response")
        String secret,

        ApiKey key) implements HasLocation {
    @Override
    public String path() {
        return "/v1/keys/" + key.name();
    }

    @Override
    public String toString() {
        return path();
    }
}
