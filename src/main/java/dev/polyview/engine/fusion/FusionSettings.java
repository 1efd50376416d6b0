package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@link Fusion#fit}.
 *
 * @param components the maximum component count; data of lower rank gives fewer
 * @param ridge added to the diagonal of each view's covariance, as a fraction of its mean eigenvalue
 * @param kappa if not null, kernel CCA uses the regulariser of Bach and Jordan instead of the ridge
 * @param landmarks the rank of each view's kernel approximation
 */
public record FusionSettings(
        @JsonProperty("method") FusionMethod method,
        @JsonProperty("components") int components,
        @JsonProperty("ridge") double ridge,
        @JsonProperty("kappa") @Nullable Double kappa,
        @JsonProperty("landmarks") int landmarks,
        @JsonProperty("bandwidth") Bandwidth bandwidth) {}
