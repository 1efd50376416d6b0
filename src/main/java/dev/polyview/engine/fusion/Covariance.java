package dev.polyview.engine.fusion;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** The covariance matrix of the concatenated views. Only its upper triangle is filled. */
public final class Covariance {
    private final FMatrixRMaj upper;
    private final int[] viewOffsets;

    /** View v has the rows and columns from {@code viewOffsets[v]} up to {@code viewOffsets[v + 1]}. */
    Covariance(FMatrixRMaj upper, int[] viewOffsets) {
        this.upper = upper;
        this.viewOffsets = viewOffsets;
    }

    /** Returns the prefix sums of the counts, starting with 0. */
    public static int[] computeOffsets(IntStream featureCounts) {
        int[] offsets = IntStream.concat(IntStream.of(0), featureCounts).toArray();
        Arrays.parallelPrefix(offsets, Integer::sum);
        return offsets;
    }

    /**
     * Returns the covariance of all standardised frames: the within-partition scatter plus the scatter of the
     * partitions' means.
     */
    static Covariance pool(
            List<ActorPartition> partitions, List<Standardizer> standardizers, int frameCount, TaskContext context) {
        int[] viewOffsets = computeOffsets(standardizers.stream().mapToInt(Standardizer::featureCount));
        int totalFeatureCount = viewOffsets[standardizers.size()];
        // Fills each partition's cache in parallel, before the sequential sum.
        context.forEach(
                partitions.size(),
                partitionIndex -> partitions.get(partitionIndex).getScatterMatrix());

        FMatrixRMaj sum = new FMatrixRMaj(totalFeatureCount, totalFeatureCount);
        FMatrixRMaj meanDeviations = new FMatrixRMaj(partitions.size(), totalFeatureCount);
        float[] scale = new float[totalFeatureCount];
        for (int partitionIndex = 0; partitionIndex < partitions.size(); partitionIndex++) {
            float[] scatter = partitions.get(partitionIndex).getScatterMatrix().data;
            for (int row = 0; row < totalFeatureCount; row++) {
                int diagonal = row * totalFeatureCount + row;
                ElementwiseKernel.addScaled(scatter, diagonal, 1, sum.data, diagonal, totalFeatureCount - row);
            }
            for (int viewIndex = 0; viewIndex < standardizers.size(); viewIndex++) {
                ColumnMoments moments = partitions.get(partitionIndex).getMoments(viewIndex);
                for (int column = 0; column < standardizers.get(viewIndex).featureCount(); column++) {
                    meanDeviations.set(
                            partitionIndex,
                            viewOffsets[viewIndex] + column,
                            moments.computeWeightedDeviation(column, standardizers.get(viewIndex)));
                    scale[viewOffsets[viewIndex] + column] =
                            standardizers.get(viewIndex).scale().get(column);
                }
            }
        }
        MatrixProducts.addScatter(meanDeviations, sum);
        for (int row = 0; row < totalFeatureCount; row++) {
            float rowScale = scale[row] / frameCount;
            for (int column = row; column < totalFeatureCount; column++) {
                sum.data[row * totalFeatureCount + column] *= rowScale * scale[column];
            }
        }
        return new Covariance(sum, viewOffsets);
    }

    int viewCount() {
        return viewOffsets.length - 1;
    }

    int getFeatureCount(int viewIndex) {
        return viewOffsets[viewIndex + 1] - viewOffsets[viewIndex];
    }

    /** Returns the full covariance block of two views. {@code firstView} must not exceed {@code secondView}. */
    FMatrixRMaj extractBlock(int firstView, int secondView) {
        FMatrixRMaj block = CommonOps_FDRM.extract(
                upper,
                viewOffsets[firstView],
                viewOffsets[firstView + 1],
                viewOffsets[secondView],
                viewOffsets[secondView + 1]);
        if (firstView == secondView) {
            CommonOps_FDRM.symmUpperToFull(block);
        }
        return block;
    }
}
