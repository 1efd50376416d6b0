package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.junit.jupiter.api.Test;

class SensorContextDescriptorTest {
    @Test
    void computesCenteredValueVelocityAndEnergyOfLinearRamp() {
        FMatrixRMaj ramp = new FMatrixRMaj(21, 1);
        for (int frameIndex = 0; frameIndex < 21; frameIndex++) {
            ramp.set(frameIndex, 3 * frameIndex);
        }

        FeatureMatrix descriptors = SensorContextDescriptor.computeDescriptors(FeatureMatrix.ofValues(ramp), 25);

        assertThat(CommonOps_FDRM.extractRow(descriptors.offsets(), 12, null).data)
                .containsExactly(new float[] {36, 6, 12, 12}, within(1e-4f));
    }

    @Test
    void multiScaleDescriptorOfLinearRampIsIndependentOfFrameRate() {
        for (int frameRate : new int[] {25, 100}) {
            FMatrixRMaj ramp = new FMatrixRMaj(4 * frameRate + 1, 1);
            for (int frameIndex = 0; frameIndex < ramp.numRows; frameIndex++) {
                ramp.set(frameIndex, -2f * frameIndex / frameRate);
            }

            FMatrixRMaj descriptors = MultiScaleDescriptor.computeDescriptors(
                            FeatureMatrix.ofValues(ramp), frameRate, MultiScaleDescriptor.LAGS_SECONDS)
                    .offsets();

            // The slope is -2 per second, and the central differences span 0.08, 0.24 and 0.72 seconds.
            assertThat(CommonOps_FDRM.extractRow(descriptors, 2 * frameRate, null).data)
                    .containsExactly(new float[] {-4, 0, 0.4f, -0.4f, 0.693f, -0.693f, 1.2f, -1.2f}, within(1e-3f));
        }
    }
}
