package dev.polyview.service.jobs;

import dev.polyview.service.errors.Problem;
import dev.polyview.service.web.HasLocation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The API representation of a job. */
@Schema(name = "Job")
public record JobStatus(
        UUID id,

        @Schema(description = "import, projection, model, evaluation, comparison or timeline", example = "model")
        String kind,

        @Schema(example = "exercises") @Nullable String dataset,
        @Schema(example = "coach") @Nullable String model,

        @Schema(description = "The caller that submitted the job", example = "first-key")
        String caller,

        JobState state,

        @Schema(description = "The completed fraction, from 0 to 1", example = "0.4")
        double progress,

        @Schema(description = "The path of the resource that the job created", example = "/v1/models/coach@1") @Nullable
        String result,

        @Schema(example = "coach@1") @Nullable String resultId,
        @Nullable Problem error,
        Instant createdAt,
        @Nullable Instant finishedAt)
        implements HasLocation {
    @Override
    public String path() {
        return "/v1/jobs/" + id;
    }
}
