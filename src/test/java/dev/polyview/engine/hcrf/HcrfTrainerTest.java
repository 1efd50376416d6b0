package dev.polyview.engine.hcrf;

import static dev.polyview.engine.hcrf.SyntheticHcrfData.INFORMATIVE_FEATURE_COUNT;
import static dev.polyview.engine.hcrf.SyntheticHcrfData.LABEL_COUNT;
import static dev.polyview.engine.hcrf.SyntheticHcrfData.computeAccuracy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import org.ejml.dense.row.MatrixFeatures_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HcrfTrainerTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(1));

    private final SyntheticHcrfData data = new SyntheticHcrfData(0);

    @Test
    void l1PenaltyZeroesNoiseFeatureWeightsAndPreservesAccuracy() {
        SyntheticHcrfData noisyData = new SyntheticHcrfData(30);

        Hcrf model = fit(noisyData.generateExamples(120), OptimizerType.SGD.defaultSettings(), CONTEXT);
        Hcrf modelWithoutNoise = fit(data.generateExamples(120), OptimizerType.SGD.defaultSettings(), CONTEXT);

        assertThat(computeNoiseWeightSparsity(model)).isGreaterThanOrEqualTo(0.9);
        assertThat(model.findActiveStates()).hasSizeBetween(2, model.stateCount() - 1);
        assertThat(computeAccuracy(model, noisyData.generateExamples(200)))
                .isGreaterThan(0.95)
                .isGreaterThan(computeAccuracy(modelWithoutNoise, data.generateExamples(200)) - 0.03);
    }

    @Test
    void l2PenaltyLeavesAllWeightsNonZero() {
        SyntheticHcrfData noisyData = new SyntheticHcrfData(30);

        Hcrf model = fit(noisyData.generateExamples(120), OptimizerType.LBFGS.defaultSettings(), CONTEXT);

        assertThat(model.nonZeroWeightCount()).isEqualTo(model.weightCount());
        assertThat(computeAccuracy(model, noisyData.generateExamples(200))).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @EnumSource
    void learnsFromRandomAndSegmentMeanInitialization(OptimizerType optimizerType) {
        List<HcrfExample> training = data.generateExamples(80);
        List<HcrfExample> heldOut = data.generateExamples(100);

        Hcrf randomInitModel =
                fit(training, HcrfSettings.builder(optimizerType).stateCount(9).build(), CONTEXT);
        Hcrf segmentInitModel = fit(
                training, HcrfSettings.builder(optimizerType).statesPerLabel(2).build(), CONTEXT);

        assertThat(randomInitModel.stateCount()).isEqualTo(9);
        assertThat(segmentInitModel.stateCount()).isEqualTo(2 * LABEL_COUNT);
        assertThat(List.of(randomInitModel, segmentInitModel))
                .allSatisfy(model -> assertThat(computeAccuracy(model, heldOut)).isGreaterThan(0.9));
    }

    @ParameterizedTest
    @EnumSource
    void weightsDoNotDependOnThreadCount(OptimizerType optimizerType) {
        List<HcrfExample> examples = data.generateExamples(45);

        Hcrf singleThreadModel = fit(examples, optimizerType.defaultSettings(), CONTEXT);
        Hcrf multiThreadModel = fit(examples, optimizerType.defaultSettings(), TaskContext.of(new ParallelExecutor(3)));

        assertThat(WeightLayout.of(multiThreadModel).pack(multiThreadModel))
                .containsExactly(WeightLayout.of(singleThreadModel).pack(singleThreadModel));
    }

    @ParameterizedTest
    @EnumSource
    void reportedProgressSumsToOne(OptimizerType optimizerType) {
        DoubleAdder progress = new DoubleAdder();

        fit(
                data.generateExamples(25),
                optimizerType.defaultSettings(),
                new TaskContext(new ParallelExecutor(1), progress::add));

        assertThat(progress.sum()).isCloseTo(1, within(1e-9));
    }

    @ParameterizedTest
    @EnumSource
    void stopsWhenCancelled(OptimizerType optimizerType) {
        DoubleAdder progress = new DoubleAdder();
        TaskContext cancellingContext = new TaskContext(new ParallelExecutor(2), fraction -> {
            if (progress.sum() > 0) {
                throw new CancellationException();
            }
            progress.add(fraction);
        });

        assertThatThrownBy(() -> fit(data.generateExamples(25), optimizerType.defaultSettings(), cancellingContext))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void potentialLowerBoundsDoNotAffectProbabilitiesOfUnpenalizedModel() {
        HcrfSettings unpenalizedSettings =
                HcrfSettings.builder(OptimizerType.SGD).penalty(0).build();
        Hcrf model = fit(data.generateExamples(80), unpenalizedSettings, CONTEXT);
        HcrfClassifier classifier = new HcrfClassifier(model);

        for (HcrfExample example : data.generateExamples(20)) {
            assertThat(classifier
                            .predictProbabilities(List.of(example.frames()))
                            .getFirst())
                    .containsExactly(LogSpaceHcrf.computeProbabilities(model, example.frames()), within(1e-4));
        }
    }

    @Test
    void weightsStayFiniteWhenTrainingDiverges() {
        HcrfSettings divergentSettings = HcrfSettings.builder(OptimizerType.SGD)
                .learningRate(1)
                .learningRateDecay(1)
                .penalty(0)
                .build();

        Hcrf model = fit(data.generateExamples(80), divergentSettings, CONTEXT);

        assertThat(List.of(model.emissionWeights(), model.stateWeights(), model.transitionWeights()))
                .noneMatch(MatrixFeatures_FDRM::hasUncountable);
    }

    private static double computeNoiseWeightSparsity(Hcrf model) {
        return IntStream.range(
                        INFORMATIVE_FEATURE_COUNT * model.stateCount(),
                        model.emissionWeights().getNumElements())
                .map(index -> model.emissionWeights().get(index) == 0 ? 1 : 0)
                .average()
                .orElseThrow();
    }

    private static Hcrf fit(List<HcrfExample> examples, HcrfSettings settings, TaskContext context) {
        return HcrfTrainer.fit(examples, LABEL_COUNT, settings, 1, context);
    }
}
