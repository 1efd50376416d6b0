package dev.polyview.engine.ensemble;

import dev.polyview.engine.hcrf.Hcrf;
import dev.polyview.engine.hcrf.HcrfClassifier;
import dev.polyview.engine.hcrf.HcrfExample;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Softmax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Fits the HCRF's weight beside a {@link ViewEnsemble}. The HCRF has no held-out scores in closed form, so about a
 * quarter of the cross-validation groups are withheld from its training.
 */
public final class HcrfValidation {
    private static final int GROUPS_PER_VALIDATION_GROUP = 4;
    private static final List<Double> CANDIDATE_WEIGHTS = List.of(0.0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6);

    private static final double PRIOR_WEIGHT = 0.05;

    /** The cost in log-likelihood of each unit of distance from the prior, so that a few sequences cannot move the weight far. */
    private static final double WEIGHT_PENALTY = 10;

    private final List<HcrfExample> trainingExamples = new ArrayList<>();
    private final List<HcrfExample> validationExamples = new ArrayList<>();
    private final List<EnsemblePrediction> heldOutPredictions = new ArrayList<>();

    /** {@code examples} has an element for each sequence of {@code trainingData}. */
    public HcrfValidation(ViewEnsemble ensemble, EnsembleTrainingData trainingData, List<HcrfExample> examples) {
        int[] groups = trainingData.computeGroups();
        List<Integer> distinctGroups = Arrays.stream(groups).distinct().boxed().toList();
        Set<Integer> validationGroups = Set.copyOf(
                Indices.sampleEvenly(distinctGroups, Math.max(1, distinctGroups.size() / GROUPS_PER_VALIDATION_GROUP)));
        Set<Integer> retainedLabels = IntStream.range(0, groups.length)
                .filter(index -> !validationGroups.contains(groups[index]))
                .mapToObj(index -> examples.get(index).labelIndex())
                .collect(Collectors.toSet());
        int stride = ViewEnsembleTrainer.computeCalibrationStride(groups.length);
        ViewEnsemblePredictor predictor = new ViewEnsemblePredictor(ensemble);
        for (int index = 0; index < groups.length; index++) {
            HcrfExample example = examples.get(index);
            // A label that only the withheld groups have must still be trained.
            if (!validationGroups.contains(groups[index]) || !retainedLabels.contains(example.labelIndex())) {
                trainingExamples.add(example);
            } else if (index % stride == 0) {
                predictor.predictHeldOut(index / stride).ifPresent(prediction -> {
                    validationExamples.add(example);
                    heldOutPredictions.add(prediction);
                });
            }
        }
    }

    public List<HcrfExample> getTrainingExamples() {
        return trainingExamples;
    }

    /** Returns the weight with the highest penalised likelihood of the withheld sequences. */
    public double selectWeight(Hcrf hcrf) {
        List<double[]> probabilities = new HcrfClassifier(hcrf)
                .predictProbabilities(
                        validationExamples.stream().map(HcrfExample::frames).toList());
        double[] objectives = CANDIDATE_WEIGHTS.stream()
                .mapToDouble(weight -> IntStream.range(0, probabilities.size())
                                .mapToDouble(i -> -Softmax.computeCrossEntropy(
                                        heldOutPredictions.get(i).computeLogits(probabilities.get(i), weight),
                                        validationExamples.get(i).labelIndex()))
                                .sum()
                        - WEIGHT_PENALTY * Math.abs(weight - PRIOR_WEIGHT))
                .toArray();
        return CANDIDATE_WEIGHTS.get(Indices.argMax(objectives));
    }
}
