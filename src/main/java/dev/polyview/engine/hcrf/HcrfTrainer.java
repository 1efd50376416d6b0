package dev.polyview.engine.hcrf;

import dev.polyview.engine.TaskContext;
import java.util.List;
import java.util.Random;

/** Trains an {@link Hcrf} by minimising the penalised negative conditional log-likelihood of the labels. */
public final class HcrfTrainer {
    /** With much smaller random weights, the L1 penalty sets all of them to zero before the states differentiate. */
    private static final float INITIAL_STANDARD_DEVIATION = 0.1f;

    private HcrfTrainer() {}

    /** Returns the trained model. {@code seed} determines the initial weights and the order of the minibatches. */
    public static Hcrf fit(
            List<HcrfExample> examples, int labelCount, HcrfSettings settings, long seed, TaskContext context) {
        Random random = new Random(seed);
        Hcrf initialModel = createInitialModel(examples, labelCount, settings, random);
        WeightLayout layout = WeightLayout.of(initialModel);
        float[] weights = layout.pack(initialModel);
        switch (settings.optimizerType()) {
            case ADAM ->
                new MinibatchLoop(examples, layout, settings, context)
                        .optimize(weights, new Adam(layout, settings, examples.size()), random);
            case SGD ->
                new MinibatchLoop(examples, layout, settings, context)
                        .optimize(weights, new Sgd(layout.size(), settings, examples.size()), random);
            case LBFGS ->
                Lbfgs.minimize(
                        new L2Objective(examples, layout, settings, context), weights, settings.epochCount(), context);
        }
        return layout.unpack(weights, settings.inverseTemperature());
    }

    private static Hcrf createInitialModel(
            List<HcrfExample> examples, int labelCount, HcrfSettings settings, Random random) {
        Integer stateCount = settings.stateCount();
        if (stateCount == null) {
            return SegmentMeanInitializer.createInitialModel(examples, labelCount, settings, random);
        }
        int featureCount = examples.getFirst().frames().numCols;
        return Hcrf.createRandom(
                featureCount,
                labelCount,
                stateCount,
                true,
                INITIAL_STANDARD_DEVIATION,
                settings.inverseTemperature(),
                random);
    }
}
