package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.math.Cholesky;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import dev.polyview.engine.math.Median;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The landmark points z of the Nyström approximation (Williams and Seeger, 2001) to the RBF kernel {@code exp(-gamma
 * |x - z|^2)}.
 *
 * @param points shape [features, landmarks]
 * @param squaredNorms shape [1, landmarks]
 */
public record NystromLandmarks(
        @JsonProperty("points") FMatrixRMaj points,
        @JsonProperty("squaredNorms") FMatrixRMaj squaredNorms,
        @JsonProperty("gamma") float gamma) {
    /** Added to the Gram matrix's eigenvalues, whose mean is 1, since repeated frames make it singular. */
    private static final float JITTER = 1e-4f;

    /** Two frames are duplicates if their squared distance is below this fraction of their squared norms. */
    private static final float DUPLICATE_TOLERANCE = 1e-5f;

    /** Exponents are clamped to this, so that products of kernel values are not denormal. */
    private static final float MIN_EXPONENT = -30;

    /** Uses each row of {@code frames} as a landmark. */
    static NystromLandmarks of(FMatrixRMaj frames, Bandwidth bandwidth) {
        FMatrixRMaj points = CommonOps_FDRM.transpose(frames, null);
        FMatrixRMaj norms = computeSquaredNorms(frames);
        double squaredUnit = bandwidth.relative() ? computeMedianSquaredDistance(frames, points, norms) : 1;
        return new NystromLandmarks(points, norms, (float) (1 / (bandwidth.sigma() * bandwidth.sigma() * squaredUnit)));
    }

    private static double computeMedianSquaredDistance(FMatrixRMaj frames, FMatrixRMaj points, FMatrixRMaj norms) {
        FMatrixRMaj products = MatrixProducts.multiply(frames, points);
        DoubleStream.Builder distances = DoubleStream.builder();
        for (int row = 0; row < frames.numRows; row++) {
            for (int other = 0; other < row; other++) {
                float normSum = norms.get(row) + norms.get(other);
                float distance = normSum - 2 * products.get(row, other);
                if (distance > DUPLICATE_TOLERANCE * normSum) {
                    distances.add(distance);
                }
            }
        }
        double median = Median.of(distances.build());
        return Double.isNaN(median) ? 1 : median;
    }

    /**
     * Moves each landmark to the mean of itself and the selected rows that are nearest to it. One k-means step
     * approximates the kernel better than sampled frames do (Zhang and Kwok, 2010). {@code products} is overwritten.
     */
    NystromLandmarks refineByKMeans(FMatrixRMaj frames, int[] rows, FMatrixRMaj products) {
        computeInnerProducts(frames, products);
        FMatrixRMaj sums = CommonOps_FDRM.transpose(points, null);
        float[] memberCounts = new float[landmarkCount()];
        Arrays.fill(memberCounts, 1);
        for (int row : rows) {
            int nearest = findNearestLandmark(products.data, row * landmarkCount());
            memberCounts[nearest]++;
            ElementwiseKernel.addScaled(
                    frames.data, row * sums.numCols, 1, sums.data, nearest * sums.numCols, sums.numCols);
        }
        CommonOps_FDRM.divideRows(memberCounts, sums);
        return new NystromLandmarks(CommonOps_FDRM.transpose(sums, null), computeSquaredNorms(sums), gamma);
    }

    int landmarkCount() {
        return points.numCols;
    }

    /** Returns the kernel values, of shape [frames, landmarks]. */
    FMatrixRMaj evaluateKernel(FMatrixRMaj frames) {
        return evaluateKernel(frames, new FMatrixRMaj(0, 0));
    }

    /** Overwrites and returns {@code result}. */
    FMatrixRMaj evaluateKernel(FMatrixRMaj frames, FMatrixRMaj result) {
        computeInnerProducts(frames, result);
        float[] values = result.data;
        float[] norms = squaredNorms.data;
        for (int row = 0; row < frames.numRows; row++) {
            float frameSquaredNorm = ElementwiseKernel.sumSquares(frames.data, row * frames.numCols, frames.numCols);
            RbfExponentKernel.toExponents(values, row * landmarkCount(), frameSquaredNorm, norms, gamma, MIN_EXPONENT);
        }
        ElementwiseKernel.exp(values, 0, result.getNumElements());
        return result;
    }

    /** Returns the matrix that maps kernel values to features whose inner products approximate the kernel. */
    FMatrixRMaj computeWhitener() {
        return Cholesky.computeWhiteningMatrix(evaluateKernel(CommonOps_FDRM.transpose(points, null)), JITTER);
    }

    /** Pads the buffer to a whole number of SIMD vectors. */
    private void computeInnerProducts(FMatrixRMaj frames, FMatrixRMaj products) {
        products.reshape(1, ElementwiseKernel.roundUpToLanes(frames.numRows * landmarkCount()));
        MatrixProducts.setProduct(frames, points, products);
    }

    /** {@code products} contains a frame's inner products with the landmarks, starting at {@code offset}. */
    private int findNearestLandmark(float[] products, int offset) {
        int nearest = 0;
        float minDistance = Float.POSITIVE_INFINITY;
        for (int landmark = 0; landmark < landmarkCount(); landmark++) {
            float distance = squaredNorms.data[landmark] - 2 * products[offset + landmark];
            if (distance < minDistance) {
                minDistance = distance;
                nearest = landmark;
            }
        }
        return nearest;
    }

    private static FMatrixRMaj computeSquaredNorms(FMatrixRMaj frames) {
        FMatrixRMaj norms = new FMatrixRMaj(1, frames.numRows);
        for (int row = 0; row < frames.numRows; row++) {
            norms.set(row, ElementwiseKernel.sumSquares(frames.data, row * frames.numCols, frames.numCols));
        }
        return norms;
    }
}
