package dev.polyview.engine.hcrf;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hyperparameters of an {@link Hcrf} and its training. Exactly one of {@code stateCount}, {@code statesPerLabel}
 * and {@code privateStateCount} is non-null. Create instances with {@link #builder} or {@link #toBuilder}.
 *
 * @param stateCount the number of shared hidden states, initialised with random weights
 * @param statesPerLabel the number of shared hidden states to initialise from each label's temporal segments; it is
 *     reduced if there are many labels
 * @param privateStateCount the number of private hidden states of each label, initialised from its temporal segments
 * @param epochCount the number of passes over the training set. For L-BFGS it is the maximum iteration count, and
 *     {@code minStepCount}, {@code batchSize}, {@code learningRate} and {@code learningRateDecay} are ignored
 * @param minStepCount the minimum number of minibatch updates; a small training set gets extra epochs to reach it
 * @param learningRate the learning rate of the first step
 * @param learningRateDecay the factor by which SGD's learning rate decays in each epoch; Adam uses cosine annealing
 *     instead
 * @param penalty the coefficient of the regulariser that is added to the loss summed over all training sequences: of
 *     the L1 norm ({@code 1 / sigma}), or for L-BFGS of half the squared L2 norm ({@code 1 / sigma^2})
 * @param inverseTemperature see {@link Hcrf#inverseTemperature}
 */
public record HcrfSettings(
        @JsonProperty("optimiser") OptimizerType optimizerType,
        @JsonProperty("states") @Nullable Integer stateCount,
        @JsonProperty("statesPerLabel") @Nullable Integer statesPerLabel,
        @JsonProperty("privateStates") @Nullable Integer privateStateCount,
        @JsonProperty("epochs") int epochCount,
        @JsonProperty("minSteps") int minStepCount,
        @JsonProperty("batchSize") int batchSize,
        @JsonProperty("learningRate") double learningRate,
        @JsonProperty("decay") double learningRateDecay,
        @JsonProperty("penalty") double penalty,
        @JsonProperty("sharpness") double inverseTemperature) {
    public HcrfSettings {
        if (Stream.of(stateCount, statesPerLabel, privateStateCount)
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new BadInputException(
                    "exactly one of states, statesPerLabel and privateStates must be set, but they are %s, %s and %s",
                    stateCount, statesPerLabel, privateStateCount);
        }
    }

    /**
     * Returns a builder that holds the default settings of {@code optimizerType}. The defaults of SGD are those of
     * Cilla et al. (2014), whose sigma of 0.2 is a penalty of 5.
     */
    public static Builder builder(OptimizerType optimizerType) {
        Builder builder = new Builder(optimizerType).batchSize(20).learningRateDecay(1);
        return switch (optimizerType) {
            case ADAM ->
                builder.statesPerLabel(3)
                        .epochCount(20)
                        .minStepCount(300)
                        .learningRate(0.005)
                        .penalty(0.05)
                        .inverseTemperature(5);
            case SGD ->
                builder.stateCount(22)
                        .epochCount(40)
                        .learningRate(0.01)
                        .learningRateDecay(0.95)
                        .penalty(5);
            case LBFGS ->
                builder.stateCount(22).epochCount(400).learningRate(0.01).penalty(1);
        };
    }

    /** Returns a builder that holds these settings. */
    public Builder toBuilder() {
        return new Builder(optimizerType)
                .setStateCounts(stateCount, statesPerLabel, privateStateCount)
                .epochCount(epochCount)
                .minStepCount(minStepCount)
                .batchSize(batchSize)
                .learningRate(learningRate)
                .learningRateDecay(learningRateDecay)
                .penalty(penalty)
                .inverseTemperature(inverseTemperature);
    }

    /** A builder of {@link HcrfSettings}. Setting one of the three state counts clears the other two. */
    public static final class Builder {
        private final OptimizerType optimizerType;
        private @Nullable Integer stateCount;
        private @Nullable Integer statesPerLabel;
        private @Nullable Integer privateStateCount;
        private int epochCount;
        private int minStepCount;
        private int batchSize;
        private double learningRate;
        private double learningRateDecay;
        private double penalty;
        private double inverseTemperature;

        private Builder(OptimizerType optimizerType) {
            this.optimizerType = optimizerType;
        }

        public Builder stateCount(int stateCount) {
            return setStateCounts(stateCount, null, null);
        }

        public Builder statesPerLabel(int statesPerLabel) {
            return setStateCounts(null, statesPerLabel, null);
        }

        public Builder privateStateCount(int privateStateCount) {
            return setStateCounts(null, null, privateStateCount);
        }

        public Builder epochCount(int epochCount) {
            this.epochCount = epochCount;
            return this;
        }

        public Builder minStepCount(int minStepCount) {
            this.minStepCount = minStepCount;
            return this;
        }

        public Builder batchSize(int batchSize) {
            this.batchSize = batchSize;
            return this;
        }

        public Builder learningRate(double learningRate) {
            this.learningRate = learningRate;
            return this;
        }

        public Builder learningRateDecay(double learningRateDecay) {
            this.learningRateDecay = learningRateDecay;
            return this;
        }

        public Builder penalty(double penalty) {
            this.penalty = penalty;
            return this;
        }

        public Builder inverseTemperature(double inverseTemperature) {
            this.inverseTemperature = inverseTemperature;
            return this;
        }

        public HcrfSettings build() {
            return new HcrfSettings(
                    optimizerType,
                    stateCount,
                    statesPerLabel,
                    privateStateCount,
                    epochCount,
                    minStepCount,
                    batchSize,
                    learningRate,
                    learningRateDecay,
                    penalty,
                    inverseTemperature);
        }

        private Builder setStateCounts(
                @Nullable Integer stateCount, @Nullable Integer statesPerLabel, @Nullable Integer privateStateCount) {
            this.stateCount = stateCount;
            this.statesPerLabel = statesPerLabel;
            this.privateStateCount = privateStateCount;
            return this;
        }
    }
}
