package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.MatrixProducts;
import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Projects one view's frames into the fused space.
 *
 * @param viewIndex the index in the input schema
 * @param kernel null unless the method is kernel CCA
 * @param directions shape [features or landmarks, components]
 */
public record ViewProjection(
        @JsonProperty("viewIndex") int viewIndex,
        @JsonProperty("standardizer") Standardizer standardizer,
        @JsonProperty("kernel") @Nullable CenteredKernel kernel,
        @JsonProperty("directions") FMatrixRMaj directions) {
    /** The kernel values against the landmarks, minus their training {@code mean} of shape [1, landmarks]. */
    public record CenteredKernel(
            @JsonProperty("landmarks") NystromLandmarks landmarks,
            @JsonProperty("mean") FMatrixRMaj mean) {
        /** A row that lacks the view is set to zero, which is the centred mean. */
        FMatrixRMaj centerInPlace(FMatrixRMaj kernelValues, FrameSelection rows, int viewIndex) {
            int width = kernelValues.numCols;
            for (int row = 0; row < rows.rowCount(); row++) {
                if (rows.hasView(row, viewIndex)) {
                    ElementwiseKernel.addScaled(mean.data, 0, -1, kernelValues.data, row * width, width);
                } else {
                    Arrays.fill(kernelValues.data, row * width, (row + 1) * width, 0);
                }
            }
            return kernelValues;
        }
    }

    /** Adds the rows' projections to {@code sum}. {@code frames} and {@code kernelValues} are reusable buffers. */
    void addProjection(FrameSelection rows, FMatrixRMaj frames, FMatrixRMaj kernelValues, FMatrixRMaj sum) {
        frames.reshape(rows.rowCount(), standardizer.featureCount());
        rows.gather(viewIndex, standardizer, frames, 0);
        MatrixProducts.addProduct(
                kernel == null
                        ? frames
                        : kernel.centerInPlace(kernel.landmarks.evaluateKernel(frames, kernelValues), rows, viewIndex),
                directions,
                sum);
    }
}
