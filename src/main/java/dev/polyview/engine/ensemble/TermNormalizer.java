package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.math.ElementwiseKernel;
import org.ejml.data.FMatrixRMaj;

/**
 * Centres a clip's random features, and scales those of each term to unit length. The classifier then compares clips by
 * angle, which tolerates an actor whose movements are all stronger or weaker.
 *
 * @param mean shape [1, features]
 */
public record TermNormalizer(
        @JsonProperty("termCount") int termCount,
        @JsonProperty("mean") FMatrixRMaj mean) {
    public TermNormalizer {
        if (termCount < 1 || mean.numCols % termCount != 0) {
            throw new IllegalArgumentException("termCount %d must be a positive divisor of the feature count %d"
                    .formatted(termCount, mean.numCols));
        }
    }

    static TermNormalizer fit(FMatrixRMaj features, int termCount) {
        return new TermNormalizer(
                termCount,
                FMatrixRMaj.wrap(
                        1, features.numCols, FeatureMatrix.ofValues(features).computeMeanOffsets()));
    }

    /** Overwrites {@code features}, which has a row for each clip. */
    void normalize(FMatrixRMaj features) {
        if (features.numCols != mean.numCols) {
            throw new IllegalArgumentException(
                    "mean has %d columns, but the feature count is %d".formatted(mean.numCols, features.numCols));
        }
        int termLength = features.numCols / termCount;
        for (int offset = 0; offset < features.getNumElements(); offset += termLength) {
            ElementwiseKernel.addScaled(mean.data, offset % features.numCols, -1, features.data, offset, termLength);
            // The features get a mean square of 1, which is far above the regression's variance floor.
            float scale = (float) (1
                    / Math.sqrt(ElementwiseKernel.sumSquares(features.data, offset, termLength) / termLength
                            + Float.MIN_NORMAL));
            for (int i = offset; i < offset + termLength; i++) {
                features.data[i] *= scale;
            }
        }
    }
}
