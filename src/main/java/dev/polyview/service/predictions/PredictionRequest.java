package dev.polyview.service.predictions;

import dev.polyview.service.recordings.ViewPayload;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.util.List;

@Schema(
        example =
                "{\"views\": [{\"name\": \"wrist\", \"columns\": [\"x\", \"y\"], \"frames\": [[0.1, 0.5], [0.2, 0.4], [0.4, 0.1]]}]}")
record PredictionRequest(@NotNull List<@NotNull ViewPayload> views) {}
