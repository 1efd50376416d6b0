package dev.polyview.engine.descriptor;

import java.util.ArrayList;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * A sensor descriptor that extends {@link SensorContextDescriptor} to three time scales. Its column blocks are the
 * values, the mean-centred values, and then motion energy and velocity for each scale. Energy and velocity are
 * compressed by a signed square root, so that vigorous actions do not dominate the differences between subtle actions.
 */
final class MultiScaleDescriptor {
    /** The lag of the central difference on each side of a frame, for each time scale. */
    static final List<Double> LAGS_SECONDS = List.of(0.04, 0.12, 0.36);

    private MultiScaleDescriptor() {}

    static int countOutputsPerInput(List<Double> lagsSeconds) {
        return 2 + 2 * lagsSeconds.size();
    }

    static FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate, List<Double> lagsSeconds) {
        List<FMatrixRMaj> blocks = new ArrayList<>();
        for (int scaleIndex = 0, lagFrames = 0; scaleIndex < lagsSeconds.size(); scaleIndex++) {
            // The lags must remain distinct at low frame rates.
            lagFrames = Math.max(lagFrames + 1, (int) Math.round(lagsSeconds.get(scaleIndex) * frameRate));
            FMatrixRMaj velocity = SensorContextDescriptor.computeCentralDifferences(
                    MovingAverage.smoothColumns(clip.offsets(), clip.featureCount(), lagFrames / 2), lagFrames);
            blocks.add(applySignedSqrtInPlace(SensorContextDescriptor.computeMovingRms(velocity, 2 * lagFrames)));
            blocks.add(applySignedSqrtInPlace(velocity));
        }
        return SensorContextDescriptor.concatenateBlocks(clip, blocks);
    }

    private static FMatrixRMaj applySignedSqrtInPlace(FMatrixRMaj values) {
        for (int i = 0; i < values.getNumElements(); i++) {
            values.data[i] = Math.copySign((float) Math.sqrt(Math.abs(values.data[i])), values.data[i]);
        }
        return values;
    }
}
