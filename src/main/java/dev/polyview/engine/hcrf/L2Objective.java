package dev.polyview.engine.hcrf;

import dev.polyview.engine.TaskContext;
import java.util.List;

/** The objective of L-BFGS training: the loss summed over all examples, plus {@code penalty * |weights|^2 / 2}. */
final class L2Objective implements Objective {
    private final List<HcrfExample> examples;
    private final double penalty;
    private final BatchGradient batchGradient;

    L2Objective(List<HcrfExample> examples, WeightLayout layout, HcrfSettings settings, TaskContext context) {
        this.examples = examples;
        penalty = settings.penalty();
        // The error threshold is 0 because all errors are small near the minimum, where their summed gradient must
        // cancel the gradient of the penalty.
        batchGradient = new BatchGradient(layout, settings.inverseTemperature(), 0, context);
    }

    @Override
    public Point evaluate(float[] weights) {
        float[] gradient = ArrayMath.addScaled(batchGradient.computeGradient(weights, examples), penalty, weights);
        return new Point(
                weights, batchGradient.getLastLoss() + penalty * ArrayMath.dot(weights, weights) / 2, gradient);
    }
}
