package dev.polyview.engine.instant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class InstantRegressionTest {
    private static final int ROW_COUNT = 300;
    private static final int HELD_OUT_ROW_COUNT = 100;
    private static final int FEATURE_COUNT = 8;
    private static final int LIVE_FEATURE_COUNT = 5;

    /** The penalty is negligible for so many independent rows, so each solution is that of least squares. */
    @Test
    void matchesLeastSquaresOnAllFeaturesOnTheLiveOnesAndWithoutTheHeldOutRows() {
        Random random = new Random(1);
        FMatrixRMaj features = RandomMatrices_FDRM.rectangle(ROW_COUNT, FEATURE_COUNT + 1, 0, 3, random);
        FMatrixRMaj targets = RandomMatrices_FDRM.rectangle(ROW_COUNT, 2, random);

        InstantRegression regression = InstantRegression.fit(
                features.copy(),
                targets,
                HELD_OUT_ROW_COUNT,
                LIVE_FEATURE_COUNT,
                TaskContext.of(new ParallelExecutor(1)));

        SimpleMatrix x = SimpleMatrix.wrap(features);
        SimpleMatrix y = SimpleMatrix.wrap(targets);
        SimpleMatrix all = appendIntercept(x.cols(0, FEATURE_COUNT));
        int fittedCount = ROW_COUNT - HELD_OUT_ROW_COUNT;
        assertClose(regression.weights(), all.solve(y).transpose());
        assertClose(
                regression.liveWeights(),
                appendIntercept(x.cols(0, LIVE_FEATURE_COUNT)).solve(y).transpose());
        assertClose(
                regression.heldOutScores(),
                all.rows(fittedCount, ROW_COUNT).mult(all.rows(0, fittedCount).solve(y.rows(0, fittedCount))));
    }

    private static SimpleMatrix appendIntercept(SimpleMatrix features) {
        return features.concatColumns(features.cols(0, 1).scale(0).plus(1));
    }

    private static void assertClose(FMatrixRMaj actual, SimpleMatrix expected) {
        assertThat(actual.data).containsExactly(expected.getFDRM().data, within(1e-3f));
    }
}
