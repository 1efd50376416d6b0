package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.io.ViewKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.junit.jupiter.api.Test;

/** Trains on two views in which each label has its own oscillating column. */
class ViewEnsembleTest {
    private static final int LABEL_COUNT = 3;
    private static final int FRAME_COUNT = 32;
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    private final Random random = new Random(1);

    @Test
    void classifiesUnseenSequencesFromEachSubsetOfViews() {
        ViewEnsemblePredictor predictor = new ViewEnsemblePredictor(train(UnaryOperator.identity()));

        for (int label = 0; label < LABEL_COUNT; label++) {
            for (Set<Integer> views : List.of(Set.of(0), Set.of(1), Set.of(0, 1))) {
                EnsemblePrediction prediction = predictor
                        .predict(List.of(createSequence(label).selectViews(views)), CONTEXT)
                        .getFirst();

                assertThat(prediction.getIncludedViews()).isEqualTo(views);
                assertThat(prediction.getLabelScores()[label]).isGreaterThan(0.7);
            }
        }
    }

    @Test
    void excludesFrozenView() {
        ViewEnsemble ensemble = train(UnaryOperator.identity());
        Map<Integer, SequenceDescriptors.ViewDescriptors> tracks =
                new HashMap<>(createSequence(0).descriptorsByView());
        tracks.put(
                1,
                new SequenceDescriptors.ViewDescriptors(
                        0, FeatureMatrix.ofValues(new FMatrixRMaj(FRAME_COUNT, LABEL_COUNT))));

        EnsemblePrediction prediction = new ViewEnsemblePredictor(ensemble)
                .predict(List.of(new SequenceDescriptors(FRAME_COUNT, tracks)), CONTEXT)
                .getFirst();

        assertThat(prediction.viewWeights()).containsExactly(entry(0, 1.0), entry(1, 0.0));
    }

    @Test
    void heldOutMarginIsNearZeroWhenLabelsAreRandom() {
        assertThat(train(_ -> random.nextInt(LABEL_COUNT)).viewClassifiers())
                .allSatisfy(classifier -> assertThat(classifier.heldOutMargin()).isLessThan(0.1));
        assertThat(train(UnaryOperator.identity()).viewClassifiers())
                .allSatisfy(classifier -> assertThat(classifier.heldOutMargin()).isGreaterThan(0.5));
    }

    private ViewEnsemble train(UnaryOperator<Integer> relabel) {
        InputSchema schema = new InputSchema(
                Stream.of("a", "b")
                        .map(name -> new InputSchema.View(
                                name,
                                new FeatureSchema(ViewKind.TABLE, LABEL_COUNT, List.of()),
                                List.of(),
                                DescriptorType.AS_GIVEN,
                                false,
                                25,
                                List.of()))
                        .toList(),
                25);
        List<ActorPartition> actors = new ArrayList<>();
        List<Integer> labels = new ArrayList<>();
        for (int actor = 0; actor < 5; actor++) {
            List<SequenceDescriptors> sequences = new ArrayList<>();
            for (int index = 0; index < 8 * LABEL_COUNT; index++) {
                sequences.add(createSequence(index % LABEL_COUNT));
                labels.add(relabel.apply(index % LABEL_COUNT));
            }
            actors.add(new ActorPartition(schema, sequences));
        }
        return ViewEnsembleTrainer.fit(
                schema,
                new EnsembleTrainingData(actors, labels, LABEL_COUNT),
                64,
                new ViewEnsembleTrainer.Seeds(0, 0),
                new TableFeatureCache(),
                CONTEXT);
    }

    private SequenceDescriptors createSequence(int label) {
        return new SequenceDescriptors(FRAME_COUNT, Map.of(0, createTrack(label), 1, createTrack(label)));
    }

    private SequenceDescriptors.ViewDescriptors createTrack(int label) {
        FMatrixRMaj frames = RandomMatrices_FDRM.rectangleGaussian(FRAME_COUNT, LABEL_COUNT, 0, 0.1f, random);
        for (int frame = 0; frame < FRAME_COUNT; frame++) {
            frames.add(frame, label, (float) Math.sin(frame / 3.0));
        }
        return new SequenceDescriptors.ViewDescriptors(0, FeatureMatrix.ofValues(frames));
    }
}
