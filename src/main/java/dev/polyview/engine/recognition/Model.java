package dev.polyview.engine.recognition;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.ensemble.ViewEnsemble;
import dev.polyview.engine.hcrf.Hcrf;
import dev.polyview.engine.instant.InstantModel;
import dev.polyview.engine.range.InputLimits;
import dev.polyview.engine.repetition.RepetitionModel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable trained model: a projection, an HCRF that classifies its fused frames, and optional per-view
 * classifiers.
 *
 * @param actors the actors that the classifiers were trained on
 * @param recordingHashes the hashes of the training clips' frame features
 * @param labels sorted; a label's index in this list is its index in the classifiers
 * @param hcrfWeight multiplies the HCRF's log-probabilities beside the view ensemble's logits
 * @param viewEnsemble null if the recipe disables the per-view classifiers
 * @param actionStatistics null in the folds of a classification evaluation, which need no timelines
 * @param instantModel null in those folds, without per-view classifiers, and with the radial descriptor
 * @param repetitionModel {@link RepetitionModel#NONE} in those folds
 * @param unknownThreshold a prediction whose probability is at most this is unknown
 * @param personViews the views that are excluded from a prediction if their clip shows nobody
 * @param inputLimits {@link InputLimits#NONE} without per-view classifiers
 */
public record Model(
        @JsonProperty("projection") Projection projection,

        @JsonProperty("seed") long seed,
        @JsonProperty("actors") List<String> actors,
        @JsonProperty("recordingHashes") List<String> recordingHashes,
        @JsonProperty("labels") List<String> labels,
        @JsonProperty("hcrf") Hcrf hcrf,
        @JsonProperty("hcrfWeight") double hcrfWeight,
        @JsonProperty("viewEnsemble") @Nullable ViewEnsemble viewEnsemble,
        @JsonProperty("actionStatistics") @Nullable ActionStatistics actionStatistics,
        @JsonProperty("instantModel") @Nullable InstantModel instantModel,
        @JsonProperty("repetitionModel") RepetitionModel repetitionModel,
        @JsonProperty("unknownThreshold") double unknownThreshold,
        @JsonProperty("personViews") List<String> personViews,
        @JsonProperty("inputLimits") InputLimits inputLimits) {

    public List<String> createWarnings() {
        List<String> warnings = new ArrayList<>();
        for (InputSchema.View view : projection.schema().views()) {
            if (!view.ignoredColumns().isEmpty()) {
                warnings.add(
                        "The columns %s of view '%s' are not used, because they are constant within every training clip, as a label or an id is."
                                .formatted(view.ignoredColumns(), view.name()));
            }
        }
        if (hcrf.findActiveStates().isEmpty()) {
            warnings.add(
                    "The L1 penalty removed all label-specific weights. Lower recipe.l1, or train on more sequences.");
        }
        return warnings;
    }

    /** Returns the duration of an instant of a timeline or a stream, in the schema's seconds. */
    public double selectStepSeconds() {
        return instantModel != null
                ? instantModel.stepSeconds()
                : requireNonNull(actionStatistics)
                        .selectStepGrid(projection.schema())
                        .stepSeconds();
    }

    Model withContinuousParts(
            ActionStatistics statistics, @Nullable InstantModel instants, RepetitionModel repetitions) {
        return new Model(
                projection,
                seed,
                actors,
                recordingHashes,
                labels,
                hcrf,
                hcrfWeight,
                viewEnsemble,
                statistics,
                instants,
                repetitions,
                unknownThreshold,
                personViews,
                inputLimits);
    }
}
