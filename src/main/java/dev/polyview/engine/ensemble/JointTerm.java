package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.engine.ensemble.ViewClassifierTrainer.TermFeatures;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * One ridge regression on the random features of all views. Its kernel is the weighted sum of the views' Gram matrices,
 * which their own regressions have already computed.
 *
 * @param weightsByClassifier in the order of the view classifiers, and shaped like their weights; the score is the sum
 *     of the views' contributions
 * @param heldOutScores shape [calibration sequences, labels]; NaN where a sequence lacks a view
 */
public record JointTerm(
        @JsonProperty("weights") List<FMatrixRMaj> weightsByClassifier,
        @JsonProperty("heldOutScores") FMatrixRMaj heldOutScores) {
    /** The cost is cubic in the sequence count, and the benefit shrinks with it. */
    public static final int MAX_SEQUENCES = 2000;

    /** A trained view, with the features of its examples. */
    record ViewInput(ViewClassifier classifier, List<ViewExample> examples, List<TermFeatures> terms) {}

    /** Returns the indices of the sequences that have all views, or none if a joint term is not worthwhile. */
    static List<Integer> selectSequences(List<List<ViewExample>> examplesByView, int sequenceCount) {
        int[] viewCounts = new int[sequenceCount];
        examplesByView.forEach(examples -> examples.forEach(example -> viewCounts[example.sequenceIndex()]++));
        List<Integer> complete = IntStream.range(0, sequenceCount)
                .filter(index -> viewCounts[index] == examplesByView.size())
                .boxed()
                .toList();
        return examplesByView.size() > 1 && sequenceCount <= MAX_SEQUENCES && 2 * complete.size() > sequenceCount
                ? complete
                : List.of();
    }

    static JointTerm fit(List<ViewInput> views, List<Integer> sequenceIndices, int sequenceCount, TaskContext context) {
        Set<Integer> selected = Set.copyOf(sequenceIndices);
        List<int[]> rowsByView = views.stream()
                .map(view -> IntStream.range(0, view.examples.size())
                        .filter(row -> selected.contains(view.examples.get(row).sequenceIndex()))
                        .toArray())
                .toList();
        double totalMargin = views.stream()
                .mapToDouble(view -> view.classifier.heldOutMargin())
                .sum();
        ToDoubleFunction<ViewInput> termWeight =
                view -> view.classifier.heldOutMargin() / totalMargin / view.terms.size();
        FMatrixRMaj gram = new FMatrixRMaj(selected.size(), selected.size());
        for (int index = 0; index < views.size(); index++) {
            for (TermFeatures term : views.get(index).terms) {
                addSubmatrix(
                        term.design().getGram(),
                        rowsByView.get(index),
                        (float) termWeight.applyAsDouble(views.get(index)),
                        gram);
            }
        }
        List<ViewExample> examples = Arrays.stream(rowsByView.getFirst())
                .mapToObj(views.getFirst().examples::get)
                .toList();
        int labelCount = views.getFirst().classifier.weights().numRows;
        RidgeRegression.DualSolution solution = RidgeRegression.solveDual(
                gram,
                ViewExample.createTargets(examples, labelCount),
                examples.stream().mapToInt(ViewExample::group).toArray());
        return new JointTerm(
                context.map(
                        views.size(),
                        index -> computeWeights(
                                views.get(index),
                                scatterRows(
                                        solution.duals(),
                                        rowsByView.get(index),
                                        views.get(index).examples.size(),
                                        0),
                                (float) termWeight.applyAsDouble(views.get(index)))),
                scatterRows(
                        solution.heldOutScores(),
                        examples.stream().mapToInt(ViewExample::sequenceIndex).toArray(),
                        sequenceCount,
                        Float.NaN));
    }

    /** Adds the upper triangle of the rows and columns {@code indices} of {@code source}, times {@code weight}, to {@code sum}. */
    private static void addSubmatrix(FMatrixRMaj source, int[] indices, float weight, FMatrixRMaj sum) {
        for (int row = 0; row < indices.length; row++) {
            int sourceOffset = indices[row] * source.numCols;
            for (int column = row; column < indices.length; column++) {
                sum.data[row * indices.length + column] += weight * source.data[sourceOffset + indices[column]];
            }
        }
    }

    private static FMatrixRMaj computeWeights(ViewInput view, FMatrixRMaj duals, float termWeight) {
        CommonOps_FDRM.scale(termWeight, duals);
        FMatrixRMaj weights = view.classifier.weights().createLike();
        for (TermFeatures term : view.terms) {
            FMatrixRMaj termWeights = term.design().computeWeights(duals);
            int termLength = termWeights.numCols - 1;
            CommonOps_FDRM.extract(termWeights, 0, weights.numRows, 0, termLength, weights, 0, term.firstFeature());
            for (int label = 0; label < weights.numRows; label++) {
                weights.add(label, weights.numCols - 1, termWeights.get(label, termLength));
            }
        }
        return weights;
    }

    /** Returns a matrix with row {@code i} of {@code source} at {@code targetRows[i]}, and {@code fillValue} elsewhere. */
    private static FMatrixRMaj scatterRows(FMatrixRMaj source, int[] targetRows, int rowCount, float fillValue) {
        FMatrixRMaj target = new FMatrixRMaj(rowCount, source.numCols);
        target.fill(fillValue);
        for (int row = 0; row < targetRows.length; row++) {
            CommonOps_FDRM.extract(source, row, row + 1, 0, source.numCols, target, targetRows[row], 0);
        }
        return target;
    }
}
