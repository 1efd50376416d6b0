package dev.polyview.service.predictions;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.Prediction;
import dev.polyview.service.models.ModelVersion;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Schema(name = "Prediction")
record PredictionResponse(
        @Schema(description = "The most probable label", example = "wave")
        String label,

        @Schema(description = "True if the label is unreliable")
        boolean unknown,

        @Schema(
                description =
                        "Why the label is unreliable: no-person, no-motion, too-short, out-of-range, novel or low-confidence. More reasons may be added",
                example = "novel")
        @Nullable
        String unknownReason,

        @Schema(
                description =
                        "The novelty p-value: the fraction of held-out training sequences that match their label no better than this one. Null if recipe.detectors is 0",
                example = "0.6")
        @Nullable
        Double familiarity,

        @Schema(
                description = "The probability of each label, in descending order",
                example = "{\"wave\": 0.97, \"clap\": 0.03}")
        Map<String, Double> probabilities,

        @Schema(description = "The number of repetitions, or null if the action does not repeat", example = "3")
        @Nullable
        Integer repetitions,

        @Schema(
                description =
                        "The time at which each repetition ends, in seconds since the first frame, or null if the action does not repeat",
                example = "[0.72, 1.48, 2.2]")
        @Nullable
        List<Double> repetitionSeconds,

        @Schema(description = "Each of the model's views") Map<String, ViewUse> views,

        @Schema(description = "If requested: the most probable hidden state of each fused frame, given the label")
        @Nullable
        List<Integer> states,

        @Schema(example = "coach") String model,
        @Schema(example = "1") int version) {

    record ViewUse(
            @Schema(
                    description = "The view's weight in the prediction; 0 if it was not sent or was excluded",
                    example = "0.5")
            double weight,

            @Schema(
                    description =
                            "True if the view was sent, but was excluded as faulty, as out of range, as showing nobody or as contradicting the others")
            boolean setAside,

            @Schema(example = "60") int frames,

            @Schema(description = "Table cells that were empty or not numeric")
            int missingCells,

            @Schema(
                    description =
                            "If the view is out of range: the columns that differ from the training clips, and the likely cause")
            @Nullable
            String warning) {}

    static PredictionResponse of(
            ModelVersion model, Map<String, Clip> clips, Prediction prediction, @Nullable List<Integer> states) {
        Map<String, ViewUse> views = new LinkedHashMap<>();
        prediction.viewWeights().forEach((view, weight) -> {
            Clip clip = clips.get(view);
            views.put(
                    view,
                    clip == null
                            ? new ViewUse(weight, false, 0, 0, null)
                            : new ViewUse(
                                    weight,
                                    weight == 0,
                                    clip.frameCount(),
                                    clip.features().missingCellCount(),
                                    prediction.viewWarnings().get(view)));
        });
        List<Double> repetitionSeconds = prediction.repetitionSeconds();
        return new PredictionResponse(
                prediction.label(),
                prediction.unknown(),
                Objects.toString(prediction.unknownReason(), null),
                prediction.familiarity(),
                prediction.probabilities(),
                repetitionSeconds == null ? null : repetitionSeconds.size(),
                repetitionSeconds,
                views,
                states,
                model.name(),
                model.version());
    }
}
