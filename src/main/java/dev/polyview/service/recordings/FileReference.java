package dev.polyview.service.recordings;

import io.swagger.v3.oas.annotations.media.Schema;

/** A stored file's original name and content hash. */
@Schema(name = "KeptFile")
public record FileReference(
        @Schema(example = "wave_3_front_boxes.csv") String fileName, String sha256) {}
