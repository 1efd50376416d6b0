package dev.polyview.engine.hcrf;

import dev.polyview.engine.math.Indices;
import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;

/**
 * The Viterbi algorithm, which finds the most probable path of hidden states for a given label. It adds log scores in
 * double precision, so it does not need the lower bounds of {@link Potentials}. Back pointers take two bytes for each
 * frame and state.
 */
final class Viterbi {
    private Viterbi() {}

    /** Returns the state index of each frame. Ties are resolved in favour of the lower state index. */
    static int[] decodePath(Hcrf model, FMatrixRMaj frames, int label) {
        int stateCount = model.stateWeights().numCols;
        int firstStateIndex = WeightLayout.of(model).getFirstStateIndex(label);
        char[][] backPointers = new char[frames.numRows][stateCount];
        double[] scores = new double[stateCount];
        for (int frame = 0; frame < frames.numRows; frame++) {
            if (frame > 0) {
                scores = maximizeOverPreviousStates(model, label, scores, backPointers[frame]);
            }
            addFrameScores(model, label, firstStateIndex, frames, frame, scores);
        }
        int state = Indices.argMax(scores);
        int[] path = new int[frames.numRows];
        for (int frame = path.length - 1; frame >= 0; frame--) {
            path[frame] = firstStateIndex + state;
            state = backPointers[frame][state];
        }
        return path;
    }

    private static double[] maximizeOverPreviousStates(Hcrf model, int label, double[] scores, char[] backPointers) {
        int stateCount = scores.length;
        double[] bestScores = new double[stateCount];
        Arrays.fill(bestScores, Double.NEGATIVE_INFINITY);
        for (int previousState = 0; previousState < stateCount; previousState++) {
            for (int nextState = 0; nextState < stateCount; nextState++) {
                double score = scores[previousState]
                        + model.transitionWeights().unsafe_get(label * stateCount + previousState, nextState);
                if (score > bestScores[nextState]) {
                    bestScores[nextState] = score;
                    backPointers[nextState] = (char) previousState;
                }
            }
        }
        return bestScores;
    }

    private static void addFrameScores(
            Hcrf model, int label, int firstStateIndex, FMatrixRMaj frames, int frame, double[] scores) {
        for (int state = 0; state < scores.length; state++) {
            scores[state] += model.stateWeights().get(label, state);
        }
        for (int feature = 0; feature < frames.numCols; feature++) {
            double value = frames.get(frame, feature);
            for (int state = 0; state < scores.length; state++) {
                scores[state] += value * model.emissionWeights().unsafe_get(feature, firstStateIndex + state);
            }
        }
    }
}
