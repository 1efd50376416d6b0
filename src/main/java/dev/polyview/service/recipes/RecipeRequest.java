package dev.polyview.service.recipes;

import dev.polyview.engine.fusion.FusionMethod;
import dev.polyview.engine.hcrf.OptimizerType;
import dev.polyview.engine.recognition.Preset;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The recipe as a request states it. {@link RecipeResolver} fills in the rest. */
@Schema(description = "A preset, with optional overrides", example = "{\"preset\": \"kcca\"}")
public record RecipeRequest(
        @Nullable Preset preset,

        @Schema(description = "The views to use. Defaults to all")
        @Size(min = 1, message = "must not be empty")
        @Nullable
        List<@NotNull String> views,

        @Schema(
                implementation = Object.class,
                description =
                        "motion-grid, pose or radial for video, and multi-scale, sensor-context or as-given for tables: one name, or an object with a name for each view")
        @Nullable
        DescriptorOverride descriptor,

        @Schema(
                description = "The frames per second of each view whose files have no timestamps",
                example = "{\"wrist\": 50}")
        @Nullable
        Map<String, @NotNull @DecimalMin("0.001") @DecimalMax("1000000") Double> rates,

        @Schema(description = "Longer sequences are subsampled to this many frames for fusion and the HCRF")
        @Min(2)
        @Max(1_000_000)
        @Nullable
        Integer frames,

        @Nullable FusionMethod fusion,

        @Schema(description = "The maximum number of fused components") @Min(1) @Max(1000) @Nullable
        Integer components,

        @Schema(description = "CCA's ridge, as a fraction of each view's mean eigenvalue")
        @DecimalMin("0.001")
        @DecimalMax("1000")
        @Nullable
        Double ridge,

        @Schema(description = "Kernel CCA's regulariser of Bach and Jordan, used instead of ridge")
        @DecimalMin("0.000001")
        @DecimalMax("10")
        @Nullable
        Double kappa,

        @Schema(description = "The rank of each view's kernel approximation") @Min(2) @Max(4000) @Nullable
        Integer landmarks,

        @Schema(description = "The kernel's sigma, as a multiple of each view's median distance")
        @DecimalMin("0.01")
        @DecimalMax("100")
        @Nullable
        Double bandwidth,

        @Schema(description = "The kernel's sigma, in the descriptor's own units")
        @DecimalMin("0.000001")
        @DecimalMax("1000000")
        @Nullable
        Double absoluteBandwidth,

        @Schema(
                description =
                        "An optimiser other than the preset's also replaces the defaults of the classifier settings")
        @Nullable
        OptimizerType optimiser,

        @Schema(description = "The number of randomly initialised hidden states") @Min(1) @Max(127) @Nullable
        Integer states,

        @Schema(description = "The number of shared hidden states that are initialised from each label's sequences")
        @Min(1)
        @Max(16)
        @Nullable
        Integer statesPerLabel,

        @Schema(
                description =
                        "The number of hidden states that each label has for itself, initialised from its sequences")
        @Min(1)
        @Max(16)
        @Nullable
        Integer privateStates,

        @Schema(description = "The number of epochs, or for lbfgs the maximum number of iterations")
        @Min(1)
        @Max(5000)
        @Nullable
        Integer epochs,

        @Min(1) @Max(10_000) @Nullable Integer batchSize,
        @DecimalMin("0.00001") @DecimalMax("1") @Nullable Double learningRate,

        @Schema(description = "The factor on sgd's learning rate after each epoch")
        @DecimalMin("0.1")
        @DecimalMax("1")
        @Nullable
        Double decay,

        @Schema(description = "The weight of the L1 penalty of adam and sgd")
        @DecimalMin("0")
        @DecimalMax("1000")
        @Nullable
        Double l1,

        @Schema(description = "The weight of the L2 penalty of lbfgs")
        @DecimalMin("0.0001")
        @DecimalMax("1000")
        @Nullable
        Double l2,

        @Schema(description = "Label scores are multiplied by sharpness divided by the frame count; 0 disables this")
        @DecimalMin("0")
        @DecimalMax("100")
        @Nullable
        Double sharpness,

        @Schema(
                description =
                        "Scales the number of random units of each per-view classifier. With 0, only the HCRF is used")
        @Min(0)
        @Max(2048)
        @Nullable
        Integer detectors) {}
