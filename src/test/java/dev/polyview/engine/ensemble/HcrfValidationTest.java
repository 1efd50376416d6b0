package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.hcrf.Hcrf;
import dev.polyview.engine.hcrf.HcrfExample;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;

/** Each sequence is one frame, whose only feature is 1 for label 0, and -1 for label 1. */
class HcrfValidationTest {
    private static final int ACTOR_COUNT = 8;
    private static final int SEQUENCES_PER_ACTOR = 50;

    private final Random random = new Random(1);
    private final List<HcrfExample> examples = IntStream.range(0, ACTOR_COUNT * SEQUENCES_PER_ACTOR)
            .mapToObj(index -> new HcrfExample(new FMatrixRMaj(new float[][] {{1 - 2 * (index % 2)}}), index % 2))
            .toList();

    @Test
    void weightIsLargeIfOnlyTheHcrfIsCorrect() {
        assertThat(createValidation(0).selectWeight(createHcrf(2))).isGreaterThanOrEqualTo(0.8);
    }

    @Test
    void weightIsZeroIfTheHcrfIsIncorrect() {
        assertThat(createValidation(0.3).selectWeight(createHcrf(-2))).isZero();
    }

    @Test
    void weightIsThePriorIfTheHcrfIsUninformative() {
        assertThat(createValidation(0.3).selectWeight(createHcrf(0))).isEqualTo(0.05);
    }

    @Test
    void withholdsAllSequencesOfAQuarterOfTheActors() {
        List<HcrfExample> trainingExamples = createValidation(0).getTrainingExamples();

        assertThat(trainingExamples).hasSize(6 * SEQUENCES_PER_ACTOR);
        assertThat(trainingExamples.stream()
                        .map(example -> examples.indexOf(example) / SEQUENCES_PER_ACTOR)
                        .distinct())
                .hasSize(6);
    }

    /** The held-out scores are uniform noise, plus {@code trueLabelScore} for the true label. */
    private HcrfValidation createValidation(double trueLabelScore) {
        List<Integer> labels = examples.stream().map(HcrfExample::labelIndex).toList();
        FMatrixRMaj heldOutScores = new FMatrixRMaj(labels.size(), 2);
        for (int row = 0; row < labels.size(); row++) {
            for (int label = 0; label < 2; label++) {
                heldOutScores.set(
                        row, label, (float) (random.nextDouble() + (label == labels.get(row) ? trueLabelScore : 0)));
            }
        }
        ViewClassifier classifier =
                new ViewClassifier(0, null, null, new FMatrixRMaj(2, 1), null, 0.5, 1, heldOutScores);
        ActorPartition partition = new ActorPartition(
                new InputSchema(List.of(), 25),
                Collections.nCopies(SEQUENCES_PER_ACTOR, new SequenceDescriptors(1, Map.of())));
        return new HcrfValidation(
                new ViewEnsemble(List.of(classifier), null, labels, EnsembleFixtures.SETTINGS),
                new EnsembleTrainingData(Collections.nCopies(ACTOR_COUNT, partition), labels, 2),
                examples);
    }

    /** Returns an HCRF with one state for each label, which is correct if {@code emissionWeight} is positive. */
    private static Hcrf createHcrf(float emissionWeight) {
        return new Hcrf(
                new FMatrixRMaj(new float[][] {{emissionWeight, -emissionWeight}}),
                new FMatrixRMaj(2, 1),
                new FMatrixRMaj(2, 1),
                0);
    }
}
