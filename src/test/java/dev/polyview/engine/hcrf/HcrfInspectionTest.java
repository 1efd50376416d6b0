package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.junit.jupiter.api.Test;

/** Tests Viterbi decoding, and the detection of active features and states. */
class HcrfInspectionTest {
    private final Random random = new Random(1);

    @Property(tries = 60, seed = "1")
    void decodedPathMatchesBruteForceMaximum(
            @ForAll @IntRange(min = 1, max = 4) int stateCount,
            @ForAll @IntRange(min = 1, max = 6) int frameCount,
            @ForAll @IntRange(max = 2) int label) {
        Hcrf model = RandomHcrf.createWithSharedStates(3, 3, stateCount, 1, 0, random);
        FMatrixRMaj sequence = sampleGaussian(frameCount, 3, 1, random);
        int[] expectedPath = BruteForceHcrf.enumeratePaths(model, sequence)
                .max(Comparator.comparingDouble(path -> BruteForceHcrf.scorePath(model, sequence, label, path)))
                .orElseThrow();

        // Paths with the same transitions in a different order have different emission scores, so there are no ties.
        assertThat(new HcrfClassifier(model).decodeStatePath(sequence, label)).containsExactly(expectedPath);
    }

    @Test
    void decodesOneHotSequenceOf100000Frames() {
        Hcrf model = RandomHcrf.createWithSharedStates(22, 2, 22, 0.01, 0, random);
        CommonOps_FDRM.setIdentity(model.emissionWeights());
        int[] expectedPath = random.ints(100_000, 0, 22).toArray();
        FMatrixRMaj sequence = new FMatrixRMaj(expectedPath.length, 22);
        IntStream.range(0, expectedPath.length).forEach(frame -> sequence.set(frame, expectedPath[frame], 1));

        assertThat(new HcrfClassifier(model).decodeStatePath(sequence, 1)).isEqualTo(expectedPath);
    }

    @Test
    void oneNonZeroWeightMakesFeatureOrStateActive() {
        Hcrf model = RandomHcrf.createWithSharedStates(4, 2, 6, 0, 0, random);
        model.emissionWeights().set(1, 0, 0.5f);
        model.emissionWeights().set(3, 0, 0.5f);
        model.emissionWeights().set(3, 4, -0.5f);
        model.stateWeights().set(1, 4, -1);
        model.transitionWeights().set(6 + 5, 2, 1);

        assertThat(model.findActiveFeatures()).containsExactly(1, 3);
        assertThat(model.findActiveStates()).containsExactly(2, 4, 5);
    }
}
