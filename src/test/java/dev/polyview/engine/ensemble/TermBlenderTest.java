package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.testsupport.MatrixFixtures;
import java.util.List;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.junit.jupiter.api.Test;

class TermBlenderTest {
    private final Random random = new Random(1);
    private final FMatrixRMaj targets = MatrixFixtures.sampleGaussian(4000, 3, 1, random);

    @Test
    void weightsIndependentErrorsByInverseVariance() {
        // The variances are 1 and 4, and the shrinkage adds 0.05 of their mean to each.
        double expected = 4.125 / (1.125 + 4.125);

        assertThat(TermBlender.computeWeights(List.of(addNoise(targets, 1), addNoise(targets, 2)), targets, 0.05))
                .containsExactly(new double[] {expected, 1 - expected}, within(0.01));
    }

    @Test
    void dropsTermThatOnlyAmplifiesErrorsOfAnother() {
        FMatrixRMaj scores = addNoise(targets, 1);
        FMatrixRMaj amplified = CommonOps_FDRM.add(3, scores, -2, targets, null);

        assertThat(TermBlender.computeWeights(List.of(scores, amplified, addNoise(targets, 1)), targets, 0.05))
                .containsExactly(new double[] {0.5, 0, 0.5}, within(0.02));
    }

    @Test
    void weightsPerfectTermsEqually() {
        assertThat(TermBlender.computeWeights(List.of(targets, targets), targets, 0.05))
                .containsExactly(new double[] {0.5, 0.5}, within(1e-12));
    }

    private FMatrixRMaj addNoise(FMatrixRMaj values, float deviation) {
        return CommonOps_FDRM.add(
                values, deviation, MatrixFixtures.sampleGaussian(values.numRows, values.numCols, 1, random), null);
    }
}
