package dev.polyview.engine.fusion;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.fusion.ViewProjection.CenteredKernel;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * One view in the Nyström approximation of the kernel's feature space. Kernel CCA is linear CCA on these features.
 *
 * @param whitener upper triangular; maps centred kernel values to features
 * @param sampleKernelValues the centred kernel values of the sampled frames, of shape [frames, landmarks]
 */
record NystromFeatures(CenteredKernel kernel, FMatrixRMaj whitener, FMatrixRMaj sampleKernelValues) {

    static FrameSelection sampleFrames(FrameSelection allFrames) {
        int sampleSize = Math.min(allFrames.rowCount(), Fusion.MAX_SAMPLED_FRAMES);
        return allFrames.selectRows(
                IntStream.range(0, sampleSize).map(row -> (int) ((long) row * allFrames.rowCount() / sampleSize)));
    }

    static NystromFeatures fit(
            int viewIndex,
            Standardizer standardizer,
            FrameSelection allFrames,
            FrameSelection sampleKernelValues,
            int landmarkCount,
            Bandwidth bandwidth,
            long seed) {
        int[] rowsWithView = IntStream.range(0, allFrames.rowCount())
                .filter(row -> allFrames.hasView(row, viewIndex))
                .toArray();
        IntStream landmarkRows = new Random(seed)
                .ints(0, rowsWithView.length)
                .distinct()
                .limit(Math.min(landmarkCount, rowsWithView.length))
                .sorted()
                .map(index -> rowsWithView[index]);

        int[] sampleRowsWithView = IntStream.range(0, sampleKernelValues.rowCount())
                .filter(row -> sampleKernelValues.hasView(row, viewIndex))
                .toArray();
        FMatrixRMaj frames = sampleKernelValues.gather(viewIndex, standardizer);
        FMatrixRMaj kernelValues = new FMatrixRMaj(0, 0);
        NystromLandmarks landmarks = NystromLandmarks.of(
                        allFrames.selectRows(landmarkRows).gather(viewIndex, standardizer), bandwidth)
                .refineByKMeans(frames, sampleRowsWithView, kernelValues);
        landmarks.evaluateKernel(frames, kernelValues);
        FMatrixRMaj mean = new FMatrixRMaj(1, landmarks.landmarkCount());
        for (int row : sampleRowsWithView) {
            ElementwiseKernel.addScaled(
                    kernelValues.data, row * mean.numCols, 1f / sampleRowsWithView.length, mean.data, 0, mean.numCols);
        }
        CenteredKernel kernel = new CenteredKernel(landmarks, mean);
        return new NystromFeatures(
                kernel, landmarks.computeWhitener(), kernel.centerInPlace(kernelValues, sampleKernelValues, viewIndex));
    }

    /** Returns the covariance of the views' features, which are computed one block of frames at a time. */
    static Covariance computeCovariance(List<NystromFeatures> views, TaskContext context) {
        int[] viewOffsets = Covariance.computeOffsets(views.stream().mapToInt(view -> view.sampleKernelValues.numCols));
        int width = viewOffsets[views.size()];
        int frameCount = views.getFirst().sampleKernelValues.numRows;
        FMatrixRMaj upper = new FMatrixRMaj(width, width);
        FMatrixRMaj stacked = new FMatrixRMaj(0, width);
        for (int blockStart = 0; blockStart < frameCount; blockStart += FrameSelection.BLOCK_ROWS) {
            int from = blockStart, to = Math.min(frameCount, blockStart + FrameSelection.BLOCK_ROWS);
            stacked.reshape(to - from, width);
            context.forEach(
                    views.size(),
                    view -> CommonOps_FDRM.insert(
                            views.get(view).computeFeatures(from, to), stacked, 0, viewOffsets[view]));
            MatrixProducts.addScatter(stacked, upper);
        }
        CommonOps_FDRM.scale(1f / frameCount, upper);
        return new Covariance(upper, viewOffsets);
    }

    private FMatrixRMaj computeFeatures(int from, int to) {
        return MatrixProducts.multiplyByUpperTriangular(
                CommonOps_FDRM.extract(sampleKernelValues, from, to, 0, sampleKernelValues.numCols), whitener);
    }
}
