package dev.polyview.engine.hcrf;

import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** Creates models with normally distributed weights for tests. */
final class RandomHcrf {
    private RandomHcrf() {}

    static Hcrf createWithSharedStates(
            int featureCount,
            int labelCount,
            int statesPerLabel,
            double standardDeviation,
            double inverseTemperature,
            Random random) {
        return Hcrf.createRandom(
                featureCount, labelCount, statesPerLabel, true, (float) standardDeviation, inverseTemperature, random);
    }

    static Hcrf createWithPrivateStates(
            int featureCount, int labelCount, int statesPerLabel, double standardDeviation, Random random) {
        return Hcrf.createRandom(featureCount, labelCount, statesPerLabel, false, (float) standardDeviation, 5, random);
    }

    /**
     * Converts a model with private states to an equivalent one with shared states, in which each label has a state
     * weight of -200 for the states of other labels.
     */
    static Hcrf toSharedStateModel(Hcrf privateModel) {
        int labelCount = privateModel.stateWeights().numRows;
        int statesPerLabel = privateModel.stateWeights().numCols;
        int stateCount = privateModel.stateCount();
        Hcrf sharedModel = new Hcrf(
                privateModel.emissionWeights(),
                new FMatrixRMaj(labelCount, stateCount),
                new FMatrixRMaj(labelCount * stateCount, stateCount),
                privateModel.inverseTemperature());
        sharedModel.stateWeights().fill(-200);
        for (int label = 0; label < labelCount; label++) {
            int firstState = label * statesPerLabel;
            CommonOps_FDRM.extract(
                    privateModel.stateWeights(),
                    label,
                    label + 1,
                    0,
                    statesPerLabel,
                    sharedModel.stateWeights(),
                    label,
                    firstState);
            CommonOps_FDRM.extract(
                    privateModel.transitionWeights(),
                    firstState,
                    firstState + statesPerLabel,
                    0,
                    statesPerLabel,
                    sharedModel.transitionWeights(),
                    label * stateCount + firstState,
                    firstState);
        }
        return sharedModel;
    }
}
