package dev.polyview.engine.signal;

import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Median;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_FDRM;

/** Chooses the time scales and reference directions of a table, and the rotations of its training clips. */
public final class SignalExpansionTrainer {
    private static final List<Double> LAGS_SECONDS = List.of(0.04, 0.16, 0.64);
    private static final double MIN_ENERGY_RADIUS_SECONDS = 0.08;
    private static final double SMOOTHING_RADIUS_SECONDS = 0.5;

    /** From this shortest lag in frames, a lag of one frame is added, so that fast components are not smoothed away. */
    private static final int MIN_FAST_SIGNAL_LAG = 3;

    private static final double MAX_ROTATION_RADIANS = Math.toRadians(45);

    /** A sensor gives a reference direction, like gravity, if its moving average has this fraction of its norm. */
    private static final double MIN_STEADY_FRACTION = 0.7;

    private SignalExpansionTrainer() {}

    /**
     * Fits the expansion of a view.
     *
     * @param sampledClips a sample of the view's training signals
     * @param columnMeans starts with the training mean of each column
     */
    public static SignalExpansion fit(
            InputSchema.View view,
            List<SignalSet> signalSets,
            double frameRate,
            DMatrixRMaj columnMeans,
            List<FeatureMatrix> sampledClips) {
        List<AxisGroup> groups = view.axisGroups();
        DMatrixRMaj columnOffsets = CommonOps_DDRM.extract(columnMeans, 0, 1, 0, view.usedFeatureCount());
        groups.forEach(group -> group.columns().forEach(column -> columnOffsets.set(column, 0)));
        List<Integer> sensorIndices = IntStream.range(0, groups.size())
                .filter(index -> groups.get(index).kind() == AxisGroup.Kind.VECTOR)
                .boxed()
                .toList();
        int smoothingRadius = toFrames(SMOOTHING_RADIUS_SECONDS, frameRate);
        List<List<float[]>> clips = sensorIndices.isEmpty()
                ? List.of()
                : sampledClips.stream()
                        .map(clip -> SignalExpansion.extractColumns(clip, columnOffsets))
                        .toList();
        List<Integer> steadyIndices = sensorIndices.stream()
                .filter(index -> Median.of(clips.stream()
                                .mapToDouble(columns -> computeSteadyFraction(
                                        SpatialSignals.selectAxes(columns, groups.get(index)), smoothingRadius))
                                .filter(Double::isFinite))
                        >= MIN_STEADY_FRACTION)
                .toList();
        return new SignalExpansion(
                signalSets,
                columnOffsets,
                groups,
                // The sensors of one device are adjacent, and rotate together.
                IntStream.range(0, groups.size())
                        .mapToObj(index -> steadyIndices.stream()
                                .min(Comparator.comparingInt(steadyIndex -> Math.abs(steadyIndex - index)))
                                .orElse(index))
                        .toList(),
                smoothingRadius,
                toFrames(MIN_ENERGY_RADIUS_SECONDS, frameRate),
                selectLags(frameRate));
    }

    /** Returns the matrix of a rotation about a uniformly distributed axis. Larger angles are more probable. */
    public static FMatrixRMaj sampleRotation(Random random) {
        double x = random.nextGaussian(), y = random.nextGaussian(), z = random.nextGaussian();
        double angle = MAX_ROTATION_RADIANS * Math.sqrt(random.nextDouble());
        FMatrixRMaj crossProduct = new FMatrixRMaj(
                3, 3, true, 0, (float) -z, (float) y, (float) z, 0, (float) -x, (float) -y, (float) x, 0);
        CommonOps_FDRM.divide(crossProduct, (float) Math.sqrt(x * x + y * y + z * z));
        // Rodrigues' formula.
        FMatrixRMaj rotation = CommonOps_FDRM.identity(3);
        CommonOps_FDRM.addEquals(rotation, (float) StrictMath.sin(angle), crossProduct);
        CommonOps_FDRM.multAdd((float) (1 - StrictMath.cos(angle)), crossProduct, crossProduct, rotation);
        return rotation;
    }

    private static List<Integer> selectLags(double frameRate) {
        List<Integer> lags = new ArrayList<>();
        if (toFrames(LAGS_SECONDS.getFirst(), frameRate) >= MIN_FAST_SIGNAL_LAG) {
            lags.add(1);
        }
        for (double seconds : LAGS_SECONDS) {
            // The lags must remain distinct at low frame rates.
            lags.add(Math.clamp(
                    Math.max(toFrames(seconds, frameRate), lags.isEmpty() ? 0 : 2 * lags.getLast()),
                    1,
                    SignalExpansion.MAX_LAG));
        }
        return lags;
    }

    private static int toFrames(double seconds, double frameRate) {
        return Math.clamp(Math.round(seconds * frameRate), 0, SignalExpansion.MAX_LAG);
    }

    private static double computeSteadyFraction(List<float[]> axes, int smoothingRadius) {
        float[] norms = SpatialSignals.computeNorms(axes);
        float[] steadyNorms = SpatialSignals.computeNorms(axes.stream()
                .map(axis -> PrefixSums.smooth(axis, smoothingRadius))
                .toList());
        return Math.sqrt(ElementwiseKernel.sumSquares(steadyNorms, 0, norms.length)
                / ElementwiseKernel.sumSquares(norms, 0, norms.length));
    }
}
