package dev.polyview.engine.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalExpansionTest {
    private static final List<Integer> LAGS = List.of(1, 4);
    private static final int SAMPLE_COUNT = 32;
    private static final int MIN_ENERGY_RADIUS = 3;
    private static final List<AxisGroup> SENSORS = List.of(
            new AxisGroup(AxisGroup.Kind.VECTOR, List.of(0, 1, 2)),
            new AxisGroup(AxisGroup.Kind.VECTOR, List.of(3, 4, 5)));

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 32, 100, 2000})
    void channelsMatchTheirDefinitions(int frameCount) {
        FMatrixRMaj values = MatrixFixtures.sampleGaussian(frameCount, 1, 1, random);
        CommonOps_FDRM.add(values, 3);
        IntToDoubleFunction signal = frame -> values.get(Math.clamp(frame, 0, frameCount - 1));
        double mean =
                IntStream.range(0, frameCount).mapToDouble(signal).average().orElseThrow();
        double deviation = Math.sqrt(IntStream.range(0, frameCount)
                .mapToDouble(frame -> Math.pow(signal.applyAsDouble(frame) - mean, 2))
                .average()
                .orElseThrow());

        FMatrixRMaj channels =
                computeChannels(SignalSet.ORIENTED, List.of(), values, null).offsets();

        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            int frame = (int) ((sample + 0.5) * frameCount / SAMPLE_COUNT);
            double centered = signal.applyAsDouble(frame) - mean;
            List<Double> expected = new ArrayList<>(List.of(
                    signal.applyAsDouble(frame),
                    centered,
                    deviation > 0 ? centered / deviation : 0,
                    computeSignedRoot(
                            sum(signal, frame + 2, 1) - 2 * sum(signal, frame, 1) + sum(signal, frame - 2, 1))));
            for (int lag : LAGS) {
                IntToDoubleFunction velocity = index -> {
                    int center = Math.clamp(index, 0, frameCount - 1);
                    return sum(signal, center + lag, lag / 2) - sum(signal, center - lag, lag / 2);
                };
                int radius = Math.max(2 * lag, Math.max(MIN_ENERGY_RADIUS, frameCount / SAMPLE_COUNT / 2));
                expected.add(computeSignedRoot(velocity.applyAsDouble(frame)));
                expected.add(Math.pow(
                        sum(index -> Math.pow(velocity.applyAsDouble(index), 2), frame, radius) / (2 * radius + 1),
                        0.25));
            }
            for (int channel = 0; channel < channels.numCols; channel++) {
                assertThat((double) channels.get(sample, channel)).isCloseTo(expected.get(channel), within(5e-3));
            }
        }
    }

    @Test
    void everyFrameOfALongSignalContributes() {
        for (int frame = 0; frame < 1000; frame++) {
            FMatrixRMaj impulse = new FMatrixRMaj(1000, 1);
            impulse.set(frame, 1);
            FMatrixRMaj channels = computeChannels(SignalSet.ORIENTED, List.of(), impulse, null)
                    .offsets();

            assertThat(CommonOps_FDRM.elementMax(CommonOps_FDRM.extractColumn(channels, 5, null)))
                    .isGreaterThan(0.3f);
        }
    }

    @Test
    void onlyInvariantChannelsIgnoreARotation() {
        FMatrixRMaj values = MatrixFixtures.sampleGaussian(50, 6, 1, random);
        FMatrixRMaj rotation = SignalExpansionTrainer.sampleRotation(random);
        FMatrixRMaj rotated = CommonOps_FDRM.multTransB(FMatrixRMaj.wrap(100, 3, values.data), rotation, null);
        rotated.reshape(50, 6);

        assertThat(computeDifference(
                        computeChannels(SignalSet.INVARIANT, SENSORS, values, null),
                        computeChannels(SignalSet.INVARIANT, SENSORS, rotated, null)))
                .isLessThan(0.01);
        assertThat(computeDifference(
                        computeChannels(SignalSet.ORIENTED, SENSORS, values, null),
                        computeChannels(SignalSet.ORIENTED, SENSORS, rotated, null)))
                .isGreaterThan(0.5);
        assertThat(computeDifference(
                        computeChannels(SignalSet.AUGMENTED, SENSORS, values, rotation),
                        computeChannels(SignalSet.ORIENTED, SENSORS, rotated, null)))
                .isLessThan(0.01);
    }

    @Test
    void sampledRotationsAreOrthogonalAndAtMost45Degrees() {
        for (int i = 0; i < 100; i++) {
            SimpleMatrix rotation = MatrixFixtures.toSimpleMatrix(SignalExpansionTrainer.sampleRotation(random));

            MatrixFixtures.assertClose(rotation.mult(rotation.transpose()), SimpleMatrix.identity(3), 1e-5);
            assertThat(Math.toDegrees(Math.acos((rotation.trace() - 1) / 2))).isBetween(0.0, 45.01);
        }
    }

    private static FeatureMatrix computeChannels(
            SignalSet signalSet, List<AxisGroup> groups, FMatrixRMaj values, FMatrixRMaj rotation) {
        SignalExpansion expansion = new SignalExpansion(
                List.of(signalSet),
                new DMatrixRMaj(1, values.numCols),
                groups,
                Collections.nCopies(groups.size(), 0),
                5,
                MIN_ENERGY_RADIUS,
                LAGS);
        return expansion.computeChannels(
                FeatureMatrix.ofValues(values),
                rotation,
                expansion.countChannels().sum(),
                SAMPLE_COUNT);
    }

    private static double computeDifference(FeatureMatrix a, FeatureMatrix b) {
        return CommonOps_FDRM.elementMaxAbs(CommonOps_FDRM.subtract(a.offsets(), b.offsets(), null));
    }

    private static double sum(IntToDoubleFunction signal, int center, int radius) {
        return IntStream.rangeClosed(center - radius, center + radius)
                .mapToDouble(signal)
                .sum();
    }

    private static double computeSignedRoot(double value) {
        return Math.copySign(Math.sqrt(Math.abs(value)), value);
    }
}
