package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The per-view classifiers of a model and their joint term, whose weighted scores are combined with the HCRF's.
 *
 * @param calibrationLabels the label index of each row of {@link ViewClassifier#heldOutScores}
 */
public record ViewEnsemble(
        @JsonProperty("viewClassifiers") List<ViewClassifier> viewClassifiers,
        @JsonProperty("jointTerm") @Nullable JointTerm jointTerm,
        @JsonProperty("calibrationLabels") List<Integer> calibrationLabels,
        @JsonProperty("settings") EnsembleSettings settings) {}
