package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.MatrixFeatures_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardBackwardTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    private final Random random = new Random(1);

    @Property(tries = 60, seed = "1")
    void probabilitiesMatchBruteForce(
            @ForAll @IntRange(min = 1, max = 4) int stateCount,
            @ForAll @IntRange(min = 1, max = 6) int frameCount,
            @ForAll @IntRange(max = 5) int inverseTemperature) {
        Hcrf model = RandomHcrf.createWithSharedStates(3, 3, stateCount, 1, inverseTemperature, random);
        FMatrixRMaj sequence = sampleGaussian(frameCount, 3, 1, random);

        assertThat(predictProbabilities(model, sequence))
                .containsExactly(BruteForceHcrf.computeProbabilities(model, sequence), within(1e-5));
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 16, 31, 32, 33, 48, 64, 100})
    void probabilitiesMatchBruteForceForStateCountsAroundVectorBoundaries(int stateCount) {
        Hcrf model = RandomHcrf.createWithSharedStates(4, 2, stateCount, 1, 0, random);
        FMatrixRMaj sequence = sampleGaussian(stateCount < 40 ? 3 : 2, 4, 1, random);

        assertThat(predictProbabilities(model, sequence))
                .containsExactly(BruteForceHcrf.computeProbabilities(model, sequence), within(1e-5));
    }

    @ParameterizedTest
    @CsvSource({"3, 0, 5", "3, 5, 5", "17, 0, 2"})
    void gradientMatchesFiniteDifferenceOfBruteForceLoss(int stateCount, double inverseTemperature, int maxLength) {
        Hcrf model = RandomHcrf.createWithSharedStates(2, 3, stateCount, 0.3, inverseTemperature, random);
        List<HcrfExample> batch = generateExamples(6, maxLength, 2);

        List<FMatrixRMaj> gradient = getWeightMatrices(computeGradient(model, batch));

        for (int matrixIndex = 0; matrixIndex < gradient.size(); matrixIndex++) {
            float[] weights = getWeightMatrices(model).get(matrixIndex).data;
            for (int i = 0; i < weights.length; i += 1 + weights.length / 60) {
                assertThat((double) gradient.get(matrixIndex).data[i])
                        .isCloseTo(BruteForceHcrf.estimateDerivative(model, batch, weights, i), within(1e-3));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0.3, 0", "0.3, 5", "2, 0"})
    void lossMatchesBruteForce(double standardDeviation, double inverseTemperature) {
        Hcrf model = RandomHcrf.createWithSharedStates(2, 3, 3, standardDeviation, inverseTemperature, random);
        List<HcrfExample> batch = generateExamples(41, 5, 2);
        WeightLayout layout = WeightLayout.of(model);
        BatchGradient batchGradient = new BatchGradient(layout, inverseTemperature, 0, CONTEXT);

        batchGradient.computeGradient(layout.pack(model), batch);

        assertThat(batchGradient.getLastLoss()).isCloseTo(BruteForceHcrf.computeLoss(model, batch), within(1e-4));
    }

    @Test
    void batchGradientEqualsSumOfExampleGradients() {
        Hcrf model = RandomHcrf.createWithSharedStates(7, 3, 9, 0.3, 5, random);
        List<HcrfExample> batch = generateExamples(41, 60, 7);
        WeightLayout layout = WeightLayout.of(model);
        float[] sum = new float[layout.size()];
        for (HcrfExample example : batch) {
            ElementwiseKernel.addScaled(
                    layout.pack(computeGradient(model, List.of(example))), 0, 1, sum, 0, sum.length);
        }

        assertThat(layout.pack(computeGradient(model, batch))).containsExactly(sum, within(1e-4f));
    }

    @ParameterizedTest
    @CsvSource({"0, 0.3, 0", "3, 0.3, 0.001", "3, 100, 0.001"})
    void twoVectorKernelIsBitwiseIdenticalToGeneralSteps(
            int extraStateCount, double standardDeviation, double errorThreshold) {
        Hcrf model = RandomHcrf.createWithSharedStates(
                7, 3, ElementwiseKernel.LANES + extraStateCount, standardDeviation, 0, random);
        List<HcrfExample> batch = generateExamples(23, 60, 7);
        WeightLayout twoVectorLayout = WeightLayout.of(model);
        WeightLayout threeVectorLayout = new WeightLayout(
                twoVectorLayout.featureCount(),
                twoVectorLayout.labelCount(),
                twoVectorLayout.statesPerLabel(),
                true,
                3 * ElementwiseKernel.LANES);

        List<float[]> gradients = Stream.of(twoVectorLayout, threeVectorLayout)
                .map(layout -> layout.unpack(
                        new BatchGradient(layout, 0, errorThreshold, CONTEXT)
                                .computeGradient(layout.pack(model), batch),
                        0))
                .map(twoVectorLayout::pack)
                .toList();

        assertThat(List.of(twoVectorLayout, threeVectorLayout))
                .filteredOn(TwoVectorStepKernel::supportsLayout)
                .containsExactly(twoVectorLayout);
        assertThat(gradients.getFirst()).containsExactly(gradients.getLast(), within(0f));
    }

    @Test
    void batchedProbabilitiesEqualSingleSequenceProbabilities() {
        Hcrf model = RandomHcrf.createWithSharedStates(7, 3, 9, 0.3, 5, random);
        List<FMatrixRMaj> sequences =
                generateExamples(11, 300, 7).stream().map(HcrfExample::frames).toList();

        List<double[]> batchProbabilities = new HcrfClassifier(model).predictProbabilities(sequences);

        for (int i = 0; i < sequences.size(); i++) {
            assertThat(batchProbabilities.get(i)).containsExactly(predictProbabilities(model, sequences.get(i)));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 5", "2, 1, 0", "100000, 1, 5", "100000, 1, 0", "1, 100, 5", "50, 100, 0", "100000, 100, 5"})
    void extremeLengthsAndWeightsGiveFiniteResults(
            int frameCount, double standardDeviation, double inverseTemperature) {
        Hcrf model = RandomHcrf.createWithSharedStates(5, 4, 6, standardDeviation, inverseTemperature, random);
        FMatrixRMaj sequence = sampleGaussian(frameCount, 5, 1, random);

        double[] probabilities = predictProbabilities(model, sequence);

        assertThat(Arrays.stream(probabilities).sum()).isCloseTo(1, within(1e-12));
        assertThat(Arrays.stream(probabilities)).allMatch(probability -> probability >= 0);
        assertThat(getWeightMatrices(computeGradient(model, List.of(new HcrfExample(sequence, 1)))))
                .noneMatch(MatrixFeatures_FDRM::hasUncountable);
    }

    @Test
    void gradientIsCorrectWhenForwardVariablesExceedCacheLimit() {
        // With zero transition weights, frames are independent, so repeating a segment leaves the mean score per
        // frame, and therefore the emission gradient, unchanged.
        Hcrf model = RandomHcrf.createWithSharedStates(3, 4, 6, 0.5, 5, random);
        model.transitionWeights().zero();
        FMatrixRMaj segment = sampleGaussian(10, 3, 1, random);
        FMatrixRMaj repeated = new FMatrixRMaj(80_000, 3);
        for (int row = 0; row < repeated.numRows; row += 10) {
            CommonOps_FDRM.insert(segment, repeated, row, 0);
        }

        Hcrf repeatedGradient = computeGradient(model, List.of(new HcrfExample(repeated, 2)));

        assertThat(repeatedGradient.emissionWeights().data)
                .containsExactly(
                        computeGradient(model, List.of(new HcrfExample(segment, 2)))
                                .emissionWeights()
                                .data,
                        within(5e-3f));
    }

    @ParameterizedTest
    @CsvSource({"3, 1", "3, 3", "7, 5", "40, 2"})
    void privateStateModelMatchesEquivalentSharedStateModel(int labelCount, int stateCount) {
        Hcrf model = RandomHcrf.createWithPrivateStates(2, labelCount, stateCount, 0.5, random);
        List<HcrfExample> batch = generateExamples(6, 2, 2);
        Hcrf sharedModel = RandomHcrf.toSharedStateModel(model);

        for (HcrfExample example : batch) {
            assertThat(predictProbabilities(model, example.frames()))
                    .containsExactly(BruteForceHcrf.computeProbabilities(sharedModel, example.frames()), within(1e-5));
            assertThat(Viterbi.decodePath(model, example.frames(), labelCount - 1))
                    .containsExactly(Viterbi.decodePath(sharedModel, example.frames(), labelCount - 1));
        }
    }

    @Test
    void privateStateGradientMatchesFiniteDifference() {
        Hcrf model = RandomHcrf.createWithPrivateStates(2, 3, 2, 0.5, random);
        List<HcrfExample> batch = generateExamples(7, 4, 2);

        List<FMatrixRMaj> gradient = getWeightMatrices(computeGradient(model, batch));

        for (int matrixIndex = 0; matrixIndex < gradient.size(); matrixIndex++) {
            float[] weights = getWeightMatrices(model).get(matrixIndex).data;
            for (int i = 0; i < weights.length; i++) {
                weights[i] += 0.01f;
                double higherLoss = BruteForceHcrf.computeLoss(RandomHcrf.toSharedStateModel(model), batch);
                weights[i] -= 0.02f;
                double lowerLoss = BruteForceHcrf.computeLoss(RandomHcrf.toSharedStateModel(model), batch);
                weights[i] += 0.01f;
                assertThat((double) gradient.get(matrixIndex).data[i])
                        .isCloseTo((higherLoss - lowerLoss) / 0.02, within(2e-3));
            }
        }
    }

    private List<HcrfExample> generateExamples(int count, int maxLength, int featureCount) {
        return IntStream.range(0, count)
                .mapToObj(i ->
                        new HcrfExample(sampleGaussian(1 + random.nextInt(maxLength), featureCount, 1, random), i % 3))
                .toList();
    }

    private static double[] predictProbabilities(Hcrf model, FMatrixRMaj sequence) {
        return new HcrfClassifier(model).predictProbabilities(List.of(sequence)).getFirst();
    }

    private static Hcrf computeGradient(Hcrf model, List<HcrfExample> batch) {
        WeightLayout layout = WeightLayout.of(model);
        return layout.unpack(
                new BatchGradient(layout, model.inverseTemperature(), 0, CONTEXT)
                        .computeGradient(layout.pack(model), batch),
                0);
    }

    private static List<FMatrixRMaj> getWeightMatrices(Hcrf model) {
        return List.of(model.emissionWeights(), model.stateWeights(), model.transitionWeights());
    }
}
