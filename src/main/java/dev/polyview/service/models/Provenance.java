package dev.polyview.service.models;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.service.database.Timestamps;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;

/** The origin of a model, which its file records. */
@Schema(description = "The origin of a model, which its file records")
public record Provenance(
        @JsonProperty("job") UUID job,

        @JsonProperty("trainedBy") @Schema(example = "key:trainer")
        String trainedBy,

        @JsonProperty("trainedAt") Instant trainedAt,

        @JsonProperty("release") @Schema(description = "Polyview's version", example = "0.1.0")
        String release) {

    static Provenance of(UUID job, String callerName) {
        return new Provenance(
                job,
                callerName,
                Timestamps.now(),
                requireNonNullElse(Provenance.class.getPackage().getImplementationVersion(), "unreleased"));
    }
}
