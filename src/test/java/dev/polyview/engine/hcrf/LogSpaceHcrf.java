package dev.polyview.engine.hcrf;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * A reference implementation of the forward algorithm in log space and double precision, without the lower bounds of
 * {@link Potentials}. It is used for sequences that are too long for {@link BruteForceHcrf}.
 */
final class LogSpaceHcrf {
    private LogSpaceHcrf() {}

    static double[] computeProbabilities(Hcrf model, FMatrixRMaj frames) {
        double scale = model.inverseTemperature() == 0 ? 1 : model.inverseTemperature() / frames.numRows;
        double[] scores = IntStream.range(0, model.stateWeights().numRows)
                .mapToDouble(label -> scale * computeLogPartition(model, frames, label))
                .toArray();
        double total = logSumExp(scores);
        return Arrays.stream(scores).map(score -> Math.exp(score - total)).toArray();
    }

    private static double computeLogPartition(Hcrf model, FMatrixRMaj frames, int label) {
        int stateCount = model.stateCount();
        double[] alpha = new double[stateCount];
        for (int frame = 0; frame < frames.numRows; frame++) {
            double[] nextAlpha = new double[stateCount];
            for (int nextState = 0; nextState < stateCount; nextState++) {
                double[] incomingScores = new double[stateCount];
                for (int previousState = 0; previousState < stateCount; previousState++) {
                    incomingScores[previousState] = alpha[previousState]
                            + model.transitionWeights().get(label * stateCount + previousState, nextState);
                }
                nextAlpha[nextState] = (frame == 0 ? 0 : logSumExp(incomingScores))
                        + model.stateWeights().get(label, nextState);
                for (int feature = 0; feature < frames.numCols; feature++) {
                    nextAlpha[nextState] += (double) frames.get(frame, feature)
                            * model.emissionWeights().get(feature, nextState);
                }
            }
            alpha = nextAlpha;
        }
        return logSumExp(alpha);
    }

    private static double logSumExp(double[] values) {
        double maxValue = Arrays.stream(values).max().orElseThrow();
        return maxValue
                + Math.log(Arrays.stream(values)
                        .map(value -> Math.exp(value - maxValue))
                        .sum());
    }
}
