package dev.polyview.engine.ensemble;

import dev.polyview.engine.ensemble.ViewClassifierTrainer.RidgeFit;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** Combines the classifiers of a view's terms by {@link StackedRegression}, with equal prior weights. */
final class TermBlender {
    private TermBlender() {}

    /**
     * Returns the weighted sum of {@code fits}.
     *
     * @param targets the one-hot label of each row of the held-out scores
     * @param shrinkage the penalty on unequal weights, relative to the terms' mean squared error
     */
    static RidgeFit blend(List<RidgeFit> fits, FMatrixRMaj targets, double shrinkage) {
        if (fits.size() == 1) {
            return fits.getFirst();
        }
        double[] weights =
                computeWeights(fits.stream().map(RidgeFit::heldOutScores).toList(), targets, shrinkage);
        RidgeFit sum = new RidgeFit(fits.getFirst().weights().createLike(), targets.createLike());
        for (int term = 0; term < weights.length; term++) {
            CommonOps_FDRM.addEquals(
                    sum.weights(), (float) weights[term], fits.get(term).weights());
            CommonOps_FDRM.addEquals(
                    sum.heldOutScores(), (float) weights[term], fits.get(term).heldOutScores());
        }
        return sum;
    }

    static double[] computeWeights(List<FMatrixRMaj> heldOutScores, FMatrixRMaj targets, double shrinkage) {
        int termCount = heldOutScores.size();
        DMatrixRMaj errors = new DMatrixRMaj(termCount, targets.getNumElements());
        Arrays.setAll(
                errors.data,
                index -> heldOutScores.get(index / errors.numCols).get(index % errors.numCols)
                        - targets.get(index % errors.numCols));
        double meanSquaredError =
                Arrays.stream(errors.data).map(error -> error * error).sum() / termCount;
        double[] prior = new double[termCount];
        Arrays.fill(prior, 1.0 / termCount);
        return StackedRegression.computeWeights(errors, 1 / (shrinkage * meanSquaredError + Float.MIN_NORMAL), prior);
    }
}
