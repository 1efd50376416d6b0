package dev.polyview.engine.ensemble;

import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class JointTermTest {
    private static final int SEQUENCE_COUNT = 25;
    private static final int GROUP_SIZE = 6;
    private static final int FEATURE_COUNT = 10;
    private static final int LABEL_COUNT = 3;

    private final Random random = new Random(1);

    /** Sequence 0 lacks the second view. */
    @Test
    void matchesRidgeRegressionOnTheConcatenatedFeatures() {
        List<SimpleMatrix> rawFeatures = new ArrayList<>();
        List<JointTerm.ViewInput> views = List.of(createView(0, 0.6, rawFeatures), createView(1, 0.2, rawFeatures));
        List<Integer> sequenceIndices = JointTerm.selectSequences(
                views.stream().map(JointTerm.ViewInput::examples).toList(), SEQUENCE_COUNT);

        JointTerm joint =
                JointTerm.fit(views, sequenceIndices, SEQUENCE_COUNT, TaskContext.of(new ParallelExecutor(2)));

        int rowCount = SEQUENCE_COUNT - 1;
        SimpleMatrix x = toSimpleMatrix(views.getFirst().terms().getFirst().design().x)
                .rows(1, SEQUENCE_COUNT)
                .scale(Math.sqrt(0.75))
                .concatColumns(toSimpleMatrix(views.getLast().terms().getFirst().design().x)
                        .scale(Math.sqrt(0.25)));
        SimpleMatrix y =
                toSimpleMatrix(ViewExample.createTargets(views.getLast().examples(), LABEL_COUNT));
        MatrixFixtures.assertClose(
                rawFeatures
                        .getFirst()
                        .rows(1, SEQUENCE_COUNT)
                        .mult(toSimpleMatrix(joint.weightsByClassifier().getFirst())
                                .transpose())
                        .plus(rawFeatures
                                .getLast()
                                .mult(toSimpleMatrix(joint.weightsByClassifier().getLast())
                                        .transpose())),
                x.mult(solve(x, y)),
                2e-3);
        MatrixFixtures.assertClose(
                toSimpleMatrix(joint.heldOutScores()).rows(1, 1 + GROUP_SIZE),
                x.rows(0, GROUP_SIZE).mult(solve(x.rows(GROUP_SIZE, rowCount), y.rows(GROUP_SIZE, rowCount))),
                2e-3);
        assertThat(joint.heldOutScores().get(0, 0)).isNaN();
    }

    private JointTerm.ViewInput createView(int viewIndex, double margin, List<SimpleMatrix> rawFeatures) {
        List<ViewExample> examples = IntStream.range(viewIndex, SEQUENCE_COUNT)
                .mapToObj(index ->
                        new ViewExample(index, viewIndex, index % LABEL_COUNT, Math.ceilDiv(index, GROUP_SIZE), null))
                .toList();
        FMatrixRMaj x = MatrixFixtures.sampleGaussian(examples.size(), FEATURE_COUNT + 1, 2, random);
        IntStream.range(0, x.numRows).forEach(row -> x.set(row, FEATURE_COUNT, 1));
        rawFeatures.add(toSimpleMatrix(x));
        return new JointTerm.ViewInput(
                new ViewClassifier(
                        viewIndex, null, null, new FMatrixRMaj(LABEL_COUNT, FEATURE_COUNT + 1), null, margin, 1, null),
                examples,
                List.of(new ViewClassifierTrainer.TermFeatures(0, new DesignMatrix(x))));
    }

    private static SimpleMatrix solve(SimpleMatrix x, SimpleMatrix y) {
        return x.transpose()
                .mult(x)
                .plus(RidgeRegression.PENALTY, SimpleMatrix.identity(x.getNumCols()))
                .solve(x.transpose().mult(y));
    }
}
