package dev.polyview.engine.instant;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.InputSchema;
import java.util.List;
import java.util.stream.Stream;

/**
 * The classifiers of instants, and their calibration on held-out actors.
 *
 * @param hasContext whether most training sequences were spans of longer recordings
 * @param inverseTemperature multiplies scores to give logits
 * @param heldOutResiduals for each label, a high quantile over its held-out sequences of the mean residual
 * @param heldOutDistances the same for the distance to the label's centroid
 */
public record InstantModel(
        @JsonProperty("stepSeconds") double stepSeconds,
        @JsonProperty("classifiers") List<InstantClassifier> classifiers,
        @JsonProperty("hasContext") boolean hasContext,
        @JsonProperty("inverseTemperature") double inverseTemperature,

        @JsonProperty("heldOutResiduals") List<Double> heldOutResiduals,
        @JsonProperty("heldOutDistances") List<Double> heldOutDistances) {

    /** Returns whether all shapes are consistent, as those of an imported file may not be. */
    public boolean matches(InputSchema schema, int labelCount) {
        StepGrid grid = new StepGrid(stepSeconds);
        return grid.matches(schema)
                && inverseTemperature > 0
                && Stream.of(heldOutResiduals, heldOutDistances)
                        .allMatch(values ->
                                values.size() == labelCount && values.stream().allMatch(Double::isFinite))
                && classifiers.stream()
                                .map(InstantClassifier::viewIndex)
                                .distinct()
                                .count()
                        == classifiers.size()
                && classifiers.stream()
                        .allMatch(classifier ->
                                classifier.matches(schema.views().get(classifier.viewIndex()), grid, labelCount));
    }
}
