package dev.polyview.service.recipes;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.fusion.Bandwidth;
import dev.polyview.engine.fusion.FusionMethod;
import dev.polyview.engine.fusion.FusionSettings;
import dev.polyview.engine.hcrf.HcrfSettings;
import dev.polyview.engine.hcrf.OptimizerType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies a request's settings to a preset's. A setting that would have no effect is rejected. */
final class RecipeOverrides {
    private RecipeOverrides() {}

    static FusionSettings apply(RecipeRequest request, FusionSettings base) {
        FusionMethod method = requireNonNullElse(request.fusion(), base.method());
        String reason = "the fusion is " + method;
        boolean usesKernel = method == FusionMethod.KCCA;
        rejectUnless(method != FusionMethod.PCA, reason, "ridge", request.ridge());
        rejectUnless(usesKernel, reason, "kappa", request.kappa());
        rejectUnless(usesKernel, reason, "landmarks", request.landmarks());
        rejectUnless(usesKernel, reason, "bandwidth", request.bandwidth());
        rejectUnless(usesKernel, reason, "absoluteBandwidth", request.absoluteBandwidth());
        rejectUnless(request.kappa() == null, "kappa is given", "ridge", request.ridge());
        rejectUnless(
                request.absoluteBandwidth() == null, "absoluteBandwidth is given", "bandwidth", request.bandwidth());
        Bandwidth relativeBandwidth =
                request.bandwidth() == null ? base.bandwidth() : new Bandwidth(request.bandwidth(), true);
        return new FusionSettings(
                method,
                requireNonNullElse(request.components(), base.components()),
                requireNonNullElse(request.ridge(), base.ridge()),
                usesKernel && request.ridge() == null && request.kappa() == null ? base.kappa() : request.kappa(),
                requireNonNullElse(request.landmarks(), base.landmarks()),
                request.absoluteBandwidth() == null
                        ? relativeBandwidth
                        : new Bandwidth(request.absoluteBandwidth(), false));
    }

    static HcrfSettings apply(RecipeRequest request, HcrfSettings preset) {
        OptimizerType optimiser = requireNonNullElse(request.optimiser(), preset.optimizerType());
        HcrfSettings base = optimiser == preset.optimizerType() ? preset : optimiser.defaultSettings();
        String reason = "the optimiser is " + optimiser;
        boolean usesMinibatches = optimiser != OptimizerType.LBFGS;
        rejectUnless(usesMinibatches, reason, "batchSize", request.batchSize());
        rejectUnless(usesMinibatches, reason, "learningRate", request.learningRate());
        rejectUnless(usesMinibatches, reason, "l1", request.l1());
        rejectUnless(!usesMinibatches, reason, "l2", request.l2());
        rejectUnless(optimiser == OptimizerType.SGD, reason, "decay", request.decay());
        rejectUnless(request.statesPerLabel() == null, "statesPerLabel is given", "states", request.states());
        rejectUnless(request.privateStates() == null, "privateStates is given", "states", request.states());
        rejectUnless(
                request.privateStates() == null, "privateStates is given", "statesPerLabel", request.statesPerLabel());
        HcrfSettings.Builder builder = base.toBuilder();
        Optional.ofNullable(request.states()).ifPresent(builder::stateCount);
        Optional.ofNullable(request.statesPerLabel()).ifPresent(builder::statesPerLabel);
        Optional.ofNullable(request.privateStates()).ifPresent(builder::privateStateCount);
        // An explicit epoch count is exact, so it disables the minimum step count.
        Optional.ofNullable(request.epochs())
                .ifPresent(epochCount -> builder.epochCount(epochCount).minStepCount(0));
        Optional.ofNullable(request.batchSize()).ifPresent(builder::batchSize);
        Optional.ofNullable(request.learningRate()).ifPresent(builder::learningRate);
        Optional.ofNullable(request.decay()).ifPresent(builder::learningRateDecay);
        Optional.ofNullable(usesMinibatches ? request.l1() : request.l2()).ifPresent(builder::penalty);
        Optional.ofNullable(request.sharpness()).ifPresent(builder::inverseTemperature);
        return builder.build();
    }

    private static void rejectUnless(boolean applies, String reason, String field, @Nullable Object value) {
        if (value != null && !applies) {
            throw new BadInputException("recipe.%s has no effect when %s", field, reason);
        }
    }
}
