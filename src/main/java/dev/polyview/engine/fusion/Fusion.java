package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * A learned map from the views of a frame to one fused frame, which is the sum of their projections (Cilla, Patricio,
 * Berlanga and Molina, 2014).
 *
 * @param viewProjections one for each view that was not constant in training
 * @param eigenvalues shape [1, components], descending
 */
public record Fusion(
        @JsonProperty("viewProjections") List<ViewProjection> viewProjections,
        @JsonProperty("eigenvalues") FMatrixRMaj eigenvalues) {
    /** The maximum number of features or landmarks over all views. Memory is quadratic in it, and time cubic. */
    public static final int MAX_TOTAL_FEATURES = 8192;

    /**
     * Kernel covariances use at most this many evenly spaced frames, because consecutive frames are highly correlated.
     */
    public static final int MAX_SAMPLED_FRAMES = 8192;

    private static final int MAX_PROJECTION_TASKS = 8;

    /** With one view there is nothing to correlate, so CCA becomes PCA, and kernel CCA becomes kernel PCA. */
    public static Fusion fit(
            InputSchema schema,
            List<ActorPartition> partitions,
            FusionSettings settings,
            long seed,
            TaskContext context) {
        List<Standardizer> standardizers = IntStream.range(0, schema.views().size())
                .mapToObj(view -> fitStandardizer(schema, view, partitions))
                .toList();
        List<Integer> varyingViews = IntStream.range(0, standardizers.size())
                .filter(view -> standardizers.get(view).countVaryingColumns() > 0)
                .boxed()
                .toList();
        if (varyingViews.isEmpty()) {
            throw new BadInputException("all views of the training sequences are constant, so no model can be fitted");
        }
        FrameSelection frames = FrameSelection.ofAllFrames(partitions.stream()
                .flatMap(partition -> partition.sequences().stream())
                .toList());
        if (settings.method() != FusionMethod.KCCA) {
            requireFeatureLimit(schema);
            FusionComponents components = solve(
                    Covariance.pool(partitions, standardizers, frames.rowCount(), context),
                    varyingViews.size(),
                    settings,
                    context);
            return new Fusion(
                    context.map(
                            varyingViews,
                            view -> new ViewProjection(
                                    view,
                                    standardizers.get(view),
                                    null,
                                    components.directions().get(view))),
                    components.eigenvalues());
        }
        int landmarkCount = Math.min(settings.landmarks(), MAX_TOTAL_FEATURES / varyingViews.size());
        FrameSelection sample = NystromFeatures.sampleFrames(frames);
        List<NystromFeatures> kernelFeatures = context.map(
                varyingViews.size(),
                i -> NystromFeatures.fit(
                        varyingViews.get(i),
                        standardizers.get(varyingViews.get(i)),
                        frames,
                        sample,
                        landmarkCount,
                        settings.bandwidth(),
                        seed));
        FusionComponents components = solve(
                NystromFeatures.computeCovariance(kernelFeatures, context), varyingViews.size(), settings, context);
        return new Fusion(
                context.map(
                        varyingViews.size(),
                        i -> new ViewProjection(
                                varyingViews.get(i),
                                standardizers.get(varyingViews.get(i)),
                                kernelFeatures.get(i).kernel(),
                                MatrixProducts.multiply(
                                        kernelFeatures.get(i).whitener(),
                                        components.directions().get(i)))),
                components.eigenvalues());
    }

    /** Precomputes the part of {@link #fit} that depends on one partition only. */
    public static void precomputeMoments(InputSchema schema, ActorPartition partition, FusionSettings settings) {
        partition.getMoments();
        if (settings.method() != FusionMethod.KCCA) {
            requireFeatureLimit(schema);
            partition.getScatterMatrix();
        }
    }

    /** Returns each component's mean correlation between pairs of views, which the regulariser biases towards zero. */
    public List<Double> computeCorrelations() {
        return IntStream.range(0, viewProjections.size() > 1 ? componentCount() : 0)
                .mapToObj(k -> (eigenvalues.get(k) - 1.0) / (viewProjections.size() - 1))
                .toList();
    }

    public int componentCount() {
        return eigenvalues.numCols;
    }

    /**
     * Returns a matrix of shape [frames, components] for each sequence. If views are missing, the sum of the others is
     * scaled up.
     */
    public List<FMatrixRMaj> project(List<SequenceDescriptors> sequences, TaskContext context) {
        int componentCount = componentCount();
        List<FMatrixRMaj> fused = sequences.stream()
                .map(sequence -> new FMatrixRMaj(sequence.frameCount(), componentCount))
                .toList();
        FrameSelection allFrames = FrameSelection.ofAllFrames(sequences);
        int taskCount = Math.min(allFrames.blockCount(), MAX_PROJECTION_TASKS);
        context.forEach(taskCount, task -> {
            FMatrixRMaj frames = new FMatrixRMaj(0, 0), kernelValues = new FMatrixRMaj(0, 0);
            for (int block = task; block < allFrames.blockCount(); block += taskCount) {
                context.throwIfCancelled();
                FrameSelection rows = allFrames.getBlock(block);
                FMatrixRMaj sum = new FMatrixRMaj(rows.rowCount(), componentCount);
                viewProjections.forEach(
                        viewProjection -> viewProjection.addProjection(rows, frames, kernelValues, sum));
                scatterToSequences(sum, rows, fused);
            }
        });
        return fused;
    }

    private void scatterToSequences(FMatrixRMaj sum, FrameSelection rows, List<FMatrixRMaj> fused) {
        int componentCount = componentCount();
        for (int row = 0; row < rows.rowCount(); row++) {
            float gain = (float) viewProjections.size() / Math.max(1, countPresentViews(rows, row));
            ElementwiseKernel.addScaled(
                    sum.data,
                    row * componentCount,
                    gain,
                    fused.get(rows.getSequenceIndex(row)).data,
                    rows.getFrameIndex(row) * componentCount,
                    componentCount);
        }
    }

    private int countPresentViews(FrameSelection rows, int row) {
        int presentCount = 0;
        for (ViewProjection viewProjection : viewProjections) {
            presentCount += rows.hasView(row, viewProjection.viewIndex()) ? 1 : 0;
        }
        return presentCount;
    }

    /**
     * Table columns and pose channels have different units, so each is scaled to unit variance. Grid cells share one scale.
     */
    private static Standardizer fitStandardizer(InputSchema schema, int view, List<ActorPartition> partitions) {
        return Standardizer.fit(
                partitions,
                view,
                schema.views().get(view).featureSchema().kind() == ViewKind.TABLE
                        || schema.views().get(view).descriptorType() == DescriptorType.POSE);
    }

    private static FusionComponents solve(
            Covariance covariance, int varyingViewCount, FusionSettings settings, TaskContext context) {
        FusionComponents components;
        if (settings.method() == FusionMethod.PCA || varyingViewCount == 1) {
            components = FusionComponents.solvePca(covariance, settings.components(), context);
        } else if (settings.kappa() == null) {
            components = FusionComponents.solveCca(covariance, settings.components(), settings.ridge(), context);
        } else {
            components =
                    FusionComponents.solveBachJordanKcca(covariance, settings.components(), settings.kappa(), context);
        }
        context.reportProgress(1);
        return components;
    }

    private static void requireFeatureLimit(InputSchema schema) {
        int featureCount = schema.views().stream()
                .mapToInt(InputSchema.View::descriptorFeatureCount)
                .sum();
        if (featureCount > MAX_TOTAL_FEATURES) {
            throw new BadInputException(
                    "total feature count %d exceeds the maximum of %d for PCA and CCA; use kcca, fewer views, or the as-given descriptor",
                    featureCount, MAX_TOTAL_FEATURES);
        }
    }
}
