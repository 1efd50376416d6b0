package dev.polyview.engine.hcrf;

import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.SmallGemmKernel;
import org.ejml.data.FMatrixRMaj;

/**
 * The layout of all weights of an {@link Hcrf}, or of their gradient, in one array whose rows are padded to a multiple
 * of the SIMD lane count. The array starts with one row of emission weights for each feature. Then each label has a
 * <em>block</em>: one row of transition weights for each previous state, followed by one row of state weights.
 *
 * @param statesPerLabel the number of states that one label uses, which is all of them if they are shared
 * @param sharesStates whether all labels use the same states
 * @param transitionWidth the padded length of a row of a block
 */
record WeightLayout(int featureCount, int labelCount, int statesPerLabel, boolean sharesStates, int transitionWidth) {
    /**
     * Returns the model's layout. Block rows have at least one extra column, in which the forward pass computes a sum.
     */
    static WeightLayout of(Hcrf model) {
        return new WeightLayout(
                model.emissionWeights().numRows,
                model.stateWeights().numRows,
                model.stateWeights().numCols,
                model.stateCount() == model.stateWeights().numCols,
                SmallGemmKernel.computePaddedWidth(model.stateWeights().numCols + 1));
    }

    /** Returns the column of the label's first state in an emission row. */
    int getFirstStateIndex(int label) {
        return sharesStates ? 0 : label * statesPerLabel;
    }

    int totalStateCount() {
        return getFirstStateIndex(labelCount - 1) + statesPerLabel;
    }

    /**
     * Returns the padded length of an emission row, which allows reading {@code transitionWidth} elements from the
     * first state of any label.
     */
    int emissionWidth() {
        return ElementwiseKernel.roundUpToLanes(getFirstStateIndex(labelCount - 1)) + transitionWidth;
    }

    int blockRowCount() {
        return statesPerLabel + 1;
    }

    int getBlockOffset(int label) {
        return featureCount * emissionWidth() + label * blockRowCount() * transitionWidth;
    }

    int getStateRowOffset(int label) {
        return getBlockOffset(label) + statesPerLabel * transitionWidth;
    }

    int size() {
        return getBlockOffset(labelCount);
    }

    float[] pack(Hcrf model) {
        float[] weights = new float[size()];
        forEachRow(
                model,
                (matrix, row, offset) ->
                        System.arraycopy(matrix.data, row * matrix.numCols, weights, offset, matrix.numCols));
        return weights;
    }

    Hcrf unpack(float[] weights, double inverseTemperature) {
        Hcrf model = new Hcrf(
                new FMatrixRMaj(featureCount, totalStateCount()),
                new FMatrixRMaj(labelCount, statesPerLabel),
                new FMatrixRMaj(labelCount * statesPerLabel, statesPerLabel),
                inverseTemperature);
        forEachRow(
                model,
                (matrix, row, offset) ->
                        System.arraycopy(weights, offset, matrix.data, row * matrix.numCols, matrix.numCols));
        return model;
    }

    private interface RowVisitor {
        void visit(FMatrixRMaj matrix, int row, int offset);
    }

    private void forEachRow(Hcrf model, RowVisitor visitor) {
        for (int feature = 0; feature < featureCount; feature++) {
            visitor.visit(model.emissionWeights(), feature, feature * emissionWidth());
        }
        for (int label = 0; label < labelCount; label++) {
            visitor.visit(model.stateWeights(), label, getStateRowOffset(label));
            for (int previousState = 0; previousState < statesPerLabel; previousState++) {
                visitor.visit(
                        model.transitionWeights(),
                        label * statesPerLabel + previousState,
                        getBlockOffset(label) + previousState * transitionWidth);
            }
        }
    }
}
