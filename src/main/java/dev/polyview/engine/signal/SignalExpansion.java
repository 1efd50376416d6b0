package dev.polyview.engine.signal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.jspecify.annotations.Nullable;

/**
 * Maps a table's columns to the channels of each of its signal sets. Within a set, channel {@code i} of signal {@code j} has
 * the index {@code i * signalCount + j}.
 *
 * @param columnOffsets shape [1, columns]; subtracted from the values, so that single precision suffices
 * @param referenceIndices for each axis group, the index of the sensor that gives its reference direction
 * @param smoothingRadius the radius in frames of the moving average that gives a reference direction
 * @param minEnergyRadius the minimum radius in frames of the moving average of a squared velocity
 * @param lags the lag in frames of each time scale, in ascending order
 */
public record SignalExpansion(
        @JsonProperty("signalSets") List<SignalSet> signalSets,
        @JsonProperty("columnOffsets") DMatrixRMaj columnOffsets,
        @JsonProperty("axisGroups") List<AxisGroup> axisGroups,
        @JsonProperty("referenceIndices") List<Integer> referenceIndices,
        @JsonProperty("smoothingRadius") int smoothingRadius,
        @JsonProperty("minEnergyRadius") int minEnergyRadius,
        @JsonProperty("lags") List<Integer> lags) {
    static final int MAX_LAG = 4096;
    private static final int MAX_SCALE_COUNT = 8;

    /** An imported file must not be able to make a prediction allocate unbounded memory. */
    public SignalExpansion {
        if (signalSets.size() > SignalSet.values().length
                || lags.size() > MAX_SCALE_COUNT
                || Math.max(smoothingRadius, minEnergyRadius) > MAX_LAG
                || lags.stream().anyMatch(lag -> lag < 1 || lag > MAX_LAG)) {
            throw new IllegalArgumentException(
                    "a signal expansion may have at most %d signal sets and %d lags, with lags and radii from 1 to %d frames"
                            .formatted(SignalSet.values().length, MAX_SCALE_COUNT, MAX_LAG));
        }
    }

    /** Returns the number of channels of each signal set. */
    public IntStream countChannels() {
        List<float[]> columns =
                Stream.generate(() -> new float[1]).limit(columnOffsets.numCols).toList();
        return signalSets.stream()
                .mapToInt(signalSet ->
                        computeSignals(signalSet, columns, null).size() * TemporalChannels.countChannels(lags));
    }

    /**
     * Writes {@code sampleCount} frames of each channel {@code i} to {@code output}, starting at
     * {@code offset + i * stride}. The channels that depend on a missing column are NaN.
     *
     * @param rotation the rotation of the sensors in {@link SignalSet#AUGMENTED}; null outside training
     */
    public void writeChannels(
            FeatureMatrix clip,
            @Nullable FMatrixRMaj rotation,
            int sampleCount,
            float[] output,
            int offset,
            int stride) {
        List<float[]> columns = extractColumns(clip, columnOffsets);
        TemporalChannels channels = new TemporalChannels(lags, minEnergyRadius, clip.frameCount(), sampleCount);
        int setOffset = offset;
        for (SignalSet signalSet : signalSets) {
            List<float[]> signals = computeSignals(signalSet, columns, rotation);
            channels.write(signals, output, setOffset, stride);
            setOffset += TemporalChannels.countChannels(lags) * signals.size() * stride;
        }
    }

    static List<float[]> extractColumns(FeatureMatrix clip, DMatrixRMaj columnOffsets) {
        float[][] columns = new float[columnOffsets.numCols][clip.frameCount()];
        float[] values = clip.offsets().data;
        for (int column = 0; column < columns.length; column++) {
            float shift = (float) (clip.origin().get(column) - columnOffsets.get(column));
            for (int frame = 0; frame < clip.frameCount(); frame++) {
                columns[column][frame] = values[frame * clip.featureCount() + column] + shift;
            }
        }
        return List.of(columns);
    }

    private List<float[]> computeSignals(SignalSet signalSet, List<float[]> columns, @Nullable FMatrixRMaj rotation) {
        return switch (signalSet) {
            case ORIENTED -> SpatialSignals.computeOriented(columns, axisGroups);
            case AUGMENTED ->
                SpatialSignals.computeOriented(
                        rotation == null ? columns : SpatialSignals.rotateSensors(columns, axisGroups, rotation),
                        axisGroups);
            case INVARIANT -> SpatialSignals.computeInvariant(columns, axisGroups, referenceIndices, smoothingRadius);
        };
    }

    /** Returns the result of {@link #writeChannels} with a row for each frame. */
    public FeatureMatrix computeChannels(
            FeatureMatrix clip, @Nullable FMatrixRMaj rotation, int channelCount, int sampleCount) {
        FMatrixRMaj rows = new FMatrixRMaj(channelCount, sampleCount);
        writeChannels(clip, rotation, sampleCount, rows.data, 0, sampleCount);
        DMatrixRMaj origin = new DMatrixRMaj(1, channelCount);
        for (int channel = 0; channel < channelCount; channel++) {
            if (!Float.isFinite(ElementwiseKernel.sumSquares(rows.data, channel * sampleCount, sampleCount))) {
                origin.set(channel, Double.NaN);
                Arrays.fill(rows.data, channel * sampleCount, (channel + 1) * sampleCount, 0);
            }
        }
        return new FeatureMatrix(CommonOps_FDRM.transpose(rows, null), origin);
    }
}
