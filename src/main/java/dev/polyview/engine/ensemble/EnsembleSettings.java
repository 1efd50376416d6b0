package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The constants of ensemble inference. A model stores them, so changing a default does not alter existing models.
 * {@code docs/model.md} has the formulas.
 *
 * @param minRelativeReliability a view gets weight 0 below this fraction of the leading view's inlier score or
 *     reliability
 * @param faultPriorOdds the prior odds that a view is faulty
 * @param inlierMidpoint the multiple of the distance threshold at which the inlier score is 0.5
 * @param inlierExponent the steepness of the inlier score
 * @param maxInverseTemperature the upper bound in temperature scaling
 * @param temperatureSteps the number of Newton steps in temperature scaling
 * @param falseAlarmRate the fraction of held-out sequences that may be flagged as novel
 * @param minNoveltyScore a sequence with a novelty score up to this is never novel
 * @param novelPriorOdds the prior odds that an action is not among the labels
 * @param novelDensityShape {@code a} in the density {@code a f^(a - 1)} of a novel action's familiarity {@code f}
 * @param labelSpreadWeight how far a novelty score is scaled by its label's spread, from 0 to 1
 * @param stackingScale multiplies the held-out squared error in {@link ViewStack}; 0 keeps the prior weights
 * @param jointPriorWeight the prior weight of the joint term
 * @param errorRateScale multiplies the held-out error rate, whose cube is added to the HCRF's weight
 * @param hcrfProbabilityFloor added to the HCRF's probabilities, which are overconfident, before taking logarithms
 */
public record EnsembleSettings(
        @JsonProperty("minRelativeReliability") double minRelativeReliability,
        @JsonProperty("faultPriorOdds") double faultPriorOdds,
        @JsonProperty("inlierMidpoint") double inlierMidpoint,
        @JsonProperty("inlierExponent") double inlierExponent,
        @JsonProperty("maxInverseTemperature") double maxInverseTemperature,
        @JsonProperty("temperatureSteps") int temperatureSteps,
        @JsonProperty("falseAlarmRate") double falseAlarmRate,
        @JsonProperty("minNoveltyScore") double minNoveltyScore,
        @JsonProperty("novelPriorOdds") double novelPriorOdds,
        @JsonProperty("novelDensityShape") double novelDensityShape,
        @JsonProperty("labelSpreadWeight") double labelSpreadWeight,
        @JsonProperty("stackingScale") double stackingScale,
        @JsonProperty("jointPriorWeight") double jointPriorWeight,
        @JsonProperty("errorRateScale") double errorRateScale,
        @JsonProperty("hcrfProbabilityFloor") double hcrfProbabilityFloor) {
    private static final int MAX_TEMPERATURE_STEPS = 1000;

    public static final EnsembleSettings DEFAULT = new EnsembleSettings(
            /* minRelativeReliability= */ 0.1,
            /* faultPriorOdds= */ 0.1,
            /* inlierMidpoint= */ 2,
            /* inlierExponent= */ 6,
            /* maxInverseTemperature= */ 100,
            /* temperatureSteps= */ 12,
            /* falseAlarmRate= */ 0.03,
            /* minNoveltyScore= */ 0.1,
            /* novelPriorOdds= */ 0.02,
            /* novelDensityShape= */ 0.2,
            /* labelSpreadWeight= */ 0.5,
            /* stackingScale= */ 0.4,
            /* jointPriorWeight= */ 0.2,
            /* errorRateScale= */ 0,
            /* hcrfProbabilityFloor= */ 1e-3);

    /** An imported file must not be able to make calibration run for an unbounded time. */
    public EnsembleSettings {
        if (temperatureSteps > MAX_TEMPERATURE_STEPS) {
            throw new IllegalArgumentException(
                    "temperatureSteps %d exceeds the maximum of %d".formatted(temperatureSteps, MAX_TEMPERATURE_STEPS));
        }
    }
}
