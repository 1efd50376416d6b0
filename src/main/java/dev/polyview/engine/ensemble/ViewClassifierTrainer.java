package dev.polyview.engine.ensemble;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.engine.fusion.Covariance;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Fits the classifiers of views that share a feature map. Cameras have four training variants: per view or pooled over
 * views, and with or without mirror augmentation. For each view and label, the variant with the lowest held-out
 * squared error is selected. Each term is fitted on its own, and {@link TermBlender} combines them.
 */
final class ViewClassifierTrainer {
    /** The result for one view, as in {@link RidgeRegression}, but with weights over both halves of the features. */
    record RidgeFit(FMatrixRMaj weights, FMatrixRMaj heldOutScores) {}

    /** One term's features of one view, which start at {@code firstFeature}. */
    record TermFeatures(int firstFeature, DesignMatrix design) {}

    /** {@code terms} is empty unless they were requested for the {@link JointTerm}. */
    record ViewFit(RidgeFit ridgeFit, List<TermFeatures> terms) {}

    /**
     * Uses one term's features in one half, which start at {@code firstFeature}. In a pooled variant, all views have the same
     * weights.
     */
    private record TrainingVariant(int firstFeature, List<RidgeRegression> ridgesByView) {}

    private static final double VIDEO_SHRINKAGE = 0.05;

    /**
     * A table's terms differ in their tolerance of rotation, which the held-out scores do not measure, so their weights
     * stay closer to equality.
     */
    private static final double TABLE_SHRINKAGE = 0.25;

    private final RandomFeatureMap featureMap;
    private final int termCount;
    private final int termLength;
    private final List<ViewExample> examples;
    private final int[] viewOffsets;
    private final FMatrixRMaj features;
    private final FMatrixRMaj targets;
    private final boolean retainsTerms;

    /** Indexed by view and term. Each task writes its own element. */
    private final TermFeatures[][] retainedTerms;

    /** {@code features} has a row for each example of each view. */
    ViewClassifierTrainer(
            RandomFeatureMap featureMap,
            FMatrixRMaj features,
            int termCount,
            List<List<ViewExample>> examplesByView,
            int labelCount,
            boolean retainsTerms) {
        this.featureMap = featureMap;
        this.features = features;
        this.termCount = termCount;
        this.retainsTerms = retainsTerms;
        termLength = featureMap.outputLength() / termCount;
        examples = examplesByView.stream().flatMap(List::stream).toList();
        viewOffsets = Covariance.computeOffsets(examplesByView.stream().mapToInt(List::size));
        targets = ViewExample.createTargets(examples, labelCount);
        retainedTerms = new TermFeatures[examplesByView.size()][retainsTerms ? termCount : 0];
    }

    /** Returns a fit for each view. */
    List<ViewFit> train(TaskContext context) {
        List<List<RidgeFit>> fitsByTerm = context.map(termCount, term -> trainTerm(term, context));
        return IntStream.range(0, viewOffsets.length - 1)
                .mapToObj(view -> new ViewFit(
                        TermBlender.blend(
                                fitsByTerm.stream().map(fits -> fits.get(view)).toList(),
                                CommonOps_FDRM.extract(
                                        targets, viewOffsets[view], viewOffsets[view + 1], 0, targets.numCols),
                                featureMap.mirrorAugmented() ? VIDEO_SHRINKAGE : TABLE_SHRINKAGE),
                        List.of(retainedTerms[view])))
                .toList();
    }

    private List<RidgeFit> trainTerm(int term, TaskContext context) {
        int viewCount = viewOffsets.length - 1;
        int halfCount = featureMap.mirrorAugmented() ? 2 : 1;
        List<TrainingVariant> variants = context.map(viewCount > 1 ? 2 * halfCount : halfCount, variant -> {
            int firstFeature = variant % halfCount * featureMap.outputLength() + term * termLength;
            return new TrainingVariant(
                    firstFeature,
                    variant < halfCount
                            ? context.map(viewCount, view -> {
                                DesignMatrix design =
                                        createDesign(firstFeature, viewOffsets[view], viewOffsets[view + 1]);
                                if (retainsTerms && variant == halfCount - 1) {
                                    retainedTerms[view][term] = new TermFeatures(firstFeature, design);
                                }
                                return fitRidge(design, viewOffsets[view]);
                            })
                            : splitByView(fitRidge(createDesign(firstFeature, 0, examples.size()), 0)));
        });
        List<RidgeFit> fits = IntStream.range(0, viewCount)
                .mapToObj(view -> new RidgeFit(
                        new FMatrixRMaj(targets.numCols, features.numCols + 1),
                        new FMatrixRMaj(viewOffsets[view + 1] - viewOffsets[view], targets.numCols)))
                .toList();
        for (int view = 0; view < viewCount; view++) {
            for (int label = 0; label < targets.numCols; label++) {
                TrainingVariant best = selectVariant(variants, view, label);
                copyLabel(best.ridgesByView.get(view), best.firstFeature, label, fits.get(view));
            }
        }
        return fits;
    }

    private DesignMatrix createDesign(int firstFeature, int from, int to) {
        FMatrixRMaj x = new FMatrixRMaj(to - from, termLength + 1);
        CommonOps_FDRM.extract(features, from, to, firstFeature, firstFeature + termLength, x, 0, 0);
        return new DesignMatrix(x);
    }

    private RidgeRegression fitRidge(DesignMatrix design, int from) {
        int to = from + design.x.numRows;
        return RidgeRegression.fit(
                design,
                CommonOps_FDRM.extract(targets, from, to, 0, targets.numCols),
                examples.subList(from, to).stream().mapToInt(ViewExample::group).toArray());
    }

    private List<RidgeRegression> splitByView(RidgeRegression pooled) {
        return IntStream.range(0, viewOffsets.length - 1)
                .mapToObj(view -> new RidgeRegression(
                        pooled.weights(),
                        CommonOps_FDRM.extract(
                                pooled.heldOutScores(), viewOffsets[view], viewOffsets[view + 1], 0, targets.numCols)))
                .toList();
    }

    private TrainingVariant selectVariant(List<TrainingVariant> variants, int view, int label) {
        return Collections.min(
                variants, Comparator.comparingDouble(variant -> computeSquaredError(variant, label, view)));
    }

    private double computeSquaredError(TrainingVariant variant, int label, int view) {
        double sum = 0;
        for (int exampleIndex = viewOffsets[view]; exampleIndex < viewOffsets[view + 1]; exampleIndex++) {
            double error = variant.ridgesByView.get(view).heldOutScores().get(exampleIndex - viewOffsets[view], label)
                    - targets.get(exampleIndex, label);
            sum += error * error;
        }
        return sum;
    }

    private void copyLabel(RidgeRegression ridge, int firstFeature, int label, RidgeFit target) {
        CommonOps_FDRM.extract(ridge.weights(), label, label + 1, 0, termLength, target.weights, label, firstFeature);
        target.weights.set(label, features.numCols, ridge.weights().get(label, termLength));
        CommonOps_FDRM.extract(
                ridge.heldOutScores(),
                0,
                target.heldOutScores.numRows,
                label,
                label + 1,
                target.heldOutScores,
                0,
                label);
    }
}
