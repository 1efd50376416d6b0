package dev.polyview.engine.hcrf;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/** A reference implementation of an HCRF with shared states, which scores every state path in double precision. */
final class BruteForceHcrf {
    private BruteForceHcrf() {}

    static double[] computeProbabilities(Hcrf model, FMatrixRMaj frames) {
        double scale = model.inverseTemperature() == 0 ? 1 : model.inverseTemperature() / frames.numRows;
        double[] weights = IntStream.range(0, model.stateWeights().numRows)
                .mapToDouble(label -> Math.pow(
                        enumeratePaths(model, frames)
                                .mapToDouble(path -> Math.exp(scorePath(model, frames, label, path)))
                                .sum(),
                        scale))
                .toArray();
        double total = Arrays.stream(weights).sum();
        return Arrays.stream(weights).map(weight -> weight / total).toArray();
    }

    static double computeLoss(Hcrf model, List<HcrfExample> examples) {
        return examples.stream()
                .mapToDouble(example -> -Math.log(computeProbabilities(model, example.frames())[example.labelIndex()]))
                .sum();
    }

    /**
     * Returns the central finite difference of the loss with respect to {@code weights[index]}. {@code weights} must be
     * the backing array of one of the model's matrices.
     */
    static double estimateDerivative(Hcrf model, List<HcrfExample> examples, float[] weights, int index) {
        float original = weights[index];
        float higher = original + 1f / 1024;
        float lower = original - 1f / 1024;
        weights[index] = higher;
        double higherLoss = computeLoss(model, examples);
        weights[index] = lower;
        double lowerLoss = computeLoss(model, examples);
        weights[index] = original;
        return (higherLoss - lowerLoss) / ((double) higher - lower);
    }

    static Stream<int[]> enumeratePaths(Hcrf model, FMatrixRMaj frames) {
        return IntStream.range(0, Math.powExact(model.stateCount(), frames.numRows))
                .mapToObj(pathIndex -> IntStream.range(0, frames.numRows)
                        .map(frame -> pathIndex / Math.powExact(model.stateCount(), frame) % model.stateCount())
                        .toArray());
    }

    static double scorePath(Hcrf model, FMatrixRMaj frames, int label, int[] path) {
        double score = 0;
        for (int frame = 0; frame < path.length; frame++) {
            for (int feature = 0; feature < frames.numCols; feature++) {
                score += (double) frames.get(frame, feature)
                        * model.emissionWeights().get(feature, path[frame]);
            }
            score += model.stateWeights().get(label, path[frame]);
            if (frame > 0) {
                score += model.transitionWeights().get(label * model.stateCount() + path[frame - 1], path[frame]);
            }
        }
        return score;
    }
}
