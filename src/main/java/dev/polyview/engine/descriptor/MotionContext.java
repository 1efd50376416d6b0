package dev.polyview.engine.descriptor;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.Eigenpairs;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.List;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The learned part of the radial descriptor (Tran and Sorokin, 2008): a principal component analysis (PCA) of one
 * view's windows of five frames, which are zero-padded beyond the ends of a clip. Each frame is extended with 50
 * components of the window centred on it, 10 of the preceding window and 10 of the following window. Clips must have a
 * zero origin, as video features do.
 *
 * @param mean {@code 1 x 1080}: the mean training window
 * @param basis {@code 1080 x 50}: the components in descending order of variance; columns beyond the rank of the
 *     training windows are zero
 */
public record MotionContext(
        @JsonProperty("mean") FMatrixRMaj mean,
        @JsonProperty("basis") FMatrixRMaj basis) {
    /** The number of components that are appended for the window centred on a frame. */
    private static final int COMPONENT_COUNT = 50;

    /** The number of components that are appended for the preceding window, and again for the following window. */
    private static final int ADJACENT_COMPONENT_COUNT = 10;

    private static final int INPUT_FEATURE_COUNT = RadialDescriptor.FEATURE_COUNT;
    static final int OUTPUT_FEATURE_COUNT = INPUT_FEATURE_COUNT + COMPONENT_COUNT + 2 * ADJACENT_COMPONENT_COUNT;

    private static final int WINDOW_RADIUS = 2;
    private static final int WINDOW_FRAME_COUNT = 2 * WINDOW_RADIUS + 1;
    private static final int WINDOW_VALUE_COUNT = WINDOW_FRAME_COUNT * INPUT_FEATURE_COUNT;

    /** Eigenvalues below this fraction of the largest are indistinguishable from zero in single precision. */
    private static final float MIN_RELATIVE_EIGENVALUE = 1e-5f;

    /**
     * The number of partial sums of the scatter matrix. It is fixed so that results do not depend on the thread count.
     */
    private static final int PARTITION_COUNT = 4;

    /**
     * The number of windows that are built per batch. It bounds memory, since a window is five times the size of a
     * frame.
     */
    private static final int MAX_BATCH_SIZE = 1024;

    /** Fits the PCA to the windows centred on all frames of {@code clips}. */
    public static MotionContext fit(List<FeatureMatrix> clips, TaskContext context) {
        clips.forEach(MotionContext::requireRadialFeatures);
        FMatrixRMaj mean = computeMeanWindow(clips);
        List<FMatrixRMaj> scatterMatrices = context.map(PARTITION_COUNT, partitionIndex -> {
            List<FeatureMatrix> partition = clips.subList(
                    clips.size() * partitionIndex / PARTITION_COUNT,
                    clips.size() * (partitionIndex + 1) / PARTITION_COUNT);
            return computeScatterMatrix(partition, mean, context);
        });
        FMatrixRMaj totalScatter = new FMatrixRMaj(WINDOW_VALUE_COUNT, WINDOW_VALUE_COUNT);
        scatterMatrices.forEach(scatter -> CommonOps_FDRM.addEquals(totalScatter, scatter));
        FMatrixRMaj basis = new FMatrixRMaj(WINDOW_VALUE_COUNT, COMPONENT_COUNT);
        CommonOps_FDRM.insert(
                Eigenpairs.computeLeading(totalScatter, COMPONENT_COUNT, MIN_RELATIVE_EIGENVALUE)
                        .vectors(),
                basis,
                0,
                0);
        normalizeSigns(basis);
        context.reportProgress(1);
        return new MotionContext(mean, basis);
    }

    /** Returns a copy of {@code clip} with the 70 context features appended to each frame. */
    public FeatureMatrix appendTo(FeatureMatrix clip) {
        requireRadialFeatures(clip);
        FMatrixRMaj result = new FMatrixRMaj(clip.frameCount(), OUTPUT_FEATURE_COUNT);
        CommonOps_FDRM.insert(clip.offsets(), result, 0, 0);
        for (int batchStart = 0; batchStart < clip.frameCount(); batchStart += MAX_BATCH_SIZE) {
            int batchSize = Math.min(MAX_BATCH_SIZE, clip.frameCount() - batchStart);
            FMatrixRMaj windows = buildCenteredWindows(
                    clip, mean, batchStart - WINDOW_FRAME_COUNT, batchSize + 2 * WINDOW_FRAME_COUNT);
            float[] scores = MatrixProducts.multiply(windows, basis).data;
            for (int pastRow = 0; pastRow < batchSize; pastRow++) {
                int currentRow = pastRow + WINDOW_FRAME_COUNT;
                int futureRow = currentRow + WINDOW_FRAME_COUNT;
                int targetOffset = result.getIndex(batchStart + pastRow, INPUT_FEATURE_COUNT);
                System.arraycopy(scores, currentRow * COMPONENT_COUNT, result.data, targetOffset, COMPONENT_COUNT);
                System.arraycopy(
                        scores,
                        pastRow * COMPONENT_COUNT,
                        result.data,
                        targetOffset + COMPONENT_COUNT,
                        ADJACENT_COMPONENT_COUNT);
                System.arraycopy(
                        scores,
                        futureRow * COMPONENT_COUNT,
                        result.data,
                        targetOffset + COMPONENT_COUNT + ADJACENT_COMPONENT_COUNT,
                        ADJACENT_COMPONENT_COUNT);
            }
        }
        return FeatureMatrix.ofValues(result);
    }

    private static FMatrixRMaj computeMeanWindow(List<FeatureMatrix> clips) {
        double[] sums = new double[WINDOW_VALUE_COUNT];
        long windowCount = 0;
        for (FeatureMatrix clip : clips) {
            float[] values = clip.offsets().data;
            for (int centerIndex = 0; centerIndex < clip.frameCount(); centerIndex++, windowCount++) {
                WindowSlice slice = WindowSlice.of(centerIndex, clip);
                for (int i = 0; i < slice.length; i++) {
                    sums[slice.windowOffset + i] += values[slice.sourceOffset + i];
                }
            }
        }
        FMatrixRMaj mean = new FMatrixRMaj(1, WINDOW_VALUE_COUNT);
        for (int i = 0; i < WINDOW_VALUE_COUNT; i++) {
            mean.set(i, (float) (sums[i] / Math.max(1, windowCount)));
        }
        return mean;
    }

    private static FMatrixRMaj computeScatterMatrix(List<FeatureMatrix> clips, FMatrixRMaj mean, TaskContext context) {
        FMatrixRMaj scatter = new FMatrixRMaj(WINDOW_VALUE_COUNT, WINDOW_VALUE_COUNT);
        for (FeatureMatrix clip : clips) {
            for (int batchStart = 0; batchStart < clip.frameCount(); batchStart += MAX_BATCH_SIZE) {
                context.throwIfCancelled();
                int batchSize = Math.min(MAX_BATCH_SIZE, clip.frameCount() - batchStart);
                MatrixProducts.addScatter(buildCenteredWindows(clip, mean, batchStart, batchSize), scatter);
            }
        }
        return scatter;
    }

    private static FMatrixRMaj buildCenteredWindows(
            FeatureMatrix clip, FMatrixRMaj mean, int firstCenterIndex, int batchSize) {
        FMatrixRMaj windows = new FMatrixRMaj(batchSize, WINDOW_VALUE_COUNT);
        for (int row = 0; row < batchSize; row++) {
            WindowSlice slice = WindowSlice.of(firstCenterIndex + row, clip);
            int rowOffset = row * WINDOW_VALUE_COUNT;
            if (slice.length > 0) {
                System.arraycopy(
                        clip.offsets().data,
                        slice.sourceOffset,
                        windows.data,
                        rowOffset + slice.windowOffset,
                        slice.length);
            }
            ElementwiseKernel.addScaled(mean.data, 0, -1, windows.data, rowOffset, WINDOW_VALUE_COUNT);
        }
        return windows;
    }

    /**
     * The part of a window that is inside the clip: {@code length} values, which start at {@code sourceOffset} in the
     * clip's data and at {@code windowOffset} in the window.
     */
    private record WindowSlice(int sourceOffset, int windowOffset, int length) {
        static WindowSlice of(int centerIndex, FeatureMatrix clip) {
            int startIndex = Math.max(0, centerIndex - WINDOW_RADIUS);
            int endIndex = Math.min(clip.frameCount(), centerIndex + WINDOW_RADIUS + 1);
            return new WindowSlice(
                    startIndex * INPUT_FEATURE_COUNT,
                    (startIndex - centerIndex + WINDOW_RADIUS) * INPUT_FEATURE_COUNT,
                    (endIndex - startIndex) * INPUT_FEATURE_COUNT);
        }
    }

    /**
     * Makes each component's largest-magnitude element positive, so that its sign does not depend on the eigensolver.
     */
    private static void normalizeSigns(FMatrixRMaj basis) {
        FMatrixRMaj columnMaxima = CommonOps_FDRM.maxCols(basis, null);
        FMatrixRMaj columnMinima = CommonOps_FDRM.minCols(basis, null);
        for (int column = 0; column < basis.numCols; column++) {
            if (-columnMinima.get(column) > columnMaxima.get(column)) {
                CommonOps_FDRM.scaleCol(-1, basis, column);
            }
        }
    }

    private static void requireRadialFeatures(FeatureMatrix clip) {
        if (clip.featureCount() != INPUT_FEATURE_COUNT) {
            throw new IllegalArgumentException("expected %d radial features per frame, but got %d"
                    .formatted(INPUT_FEATURE_COUNT, clip.featureCount()));
        }
    }
}
