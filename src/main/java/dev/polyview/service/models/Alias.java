package dev.polyview.service.models;

import io.swagger.v3.oas.annotations.media.Schema;

record Alias(
        @Schema(example = "live") String alias,
        @Schema(example = "3") int version) {}
