package dev.polyview.engine.recognition;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.math.SmallGemmKernel;
import java.util.Map;

/** Estimates the peak heap use of a prediction or a timeline, including the clips' features. */
public final class InferenceMemory {
    /** A clip is decoded, and copied to reorder its columns or to smooth it. */
    private static final int DECODED_COPY_COUNT = 2;

    /** Signals are transposed, and extended by norms, directions and prefix sums. */
    private static final int SIGNAL_COPY_COUNT = 4;

    /** The SIMD padding of the HCRF's emissions and forward variables, for each frame. */
    private static final int HCRF_PADDING_FLOATS = 32;

    private InferenceMemory() {}

    public static long estimatePredictionBytes(Model model, Map<String, Clip> clips) {
        return sumFeatureBytes(clips) + estimateWindowBytes(model, clips, computeDurationSeconds(model, clips), 1, 1);
    }

    /** Returns the memory of the clips, and of {@code batchCount} concurrent batches of windows of {@code windowSeconds}. */
    public static long estimateWindowedBytes(
            Model model, Map<String, Clip> clips, double windowSeconds, int windowsPerBatch, int batchCount) {
        double durationSeconds = computeDurationSeconds(model, clips);
        double seconds = Math.min(durationSeconds, windowSeconds);
        return sumFeatureBytes(clips)
                + batchCount
                        * estimateWindowBytes(
                                model,
                                clips,
                                seconds,
                                durationSeconds > 0 ? seconds / durationSeconds : 1,
                                windowsPerBatch);
    }

    /**
     * Views are resampled one at a time, and the descriptors of all are retained.
     *
     * @param clipFraction the fraction of each clip that a window of {@code seconds} covers
     */
    private static long estimateWindowBytes(
            Model model, Map<String, Clip> clips, double seconds, double clipFraction, int windowCount) {
        InputSchema schema = model.projection().schema();
        double frameCount = seconds * schema.frameRate() + 1;

        double descriptorFloats = 0;
        double resamplingFloats = 0;
        for (InputSchema.View view : schema.views()) {
            Clip clip = clips.get(view.name());
            if (clip != null) {
                double columnCount = view.featureSchema().featureCount();
                double signalFloats = view.hasSignals()
                        ? frameCount * columnCount * view.selectSignalRate(schema.frameRate()) / schema.frameRate()
                        : 0;
                descriptorFloats += frameCount * view.descriptorFeatureCount() + signalFloats;
                resamplingFloats = Math.max(
                        resamplingFloats,
                        Math.max(
                                DECODED_COPY_COUNT * clipFraction * clip.frameCount() * columnCount
                                        + frameCount * view.descriptorFeatureCount(),
                                SIGNAL_COPY_COUNT * signalFloats));
            }
        }
        Integer maxFrameCount = model.projection().recipe().maxFrameCount();
        double fusedFrameCount = maxFrameCount == null ? frameCount : Math.min(frameCount, maxFrameCount);
        // The HCRF's buffers hold a full batch, even for one sequence.
        double stateFloats = (double) SmallGemmKernel.TILE_ROWS
                * (model.hcrf().emissionWeights().numCols + model.hcrf().stateWeights().numCols + HCRF_PADDING_FLOATS);
        double hcrfFloats = fusedFrameCount
                * ((double) windowCount * model.projection().fusion().componentCount() + stateFloats);
        return (long) (Float.BYTES * (windowCount * descriptorFloats + Math.max(resamplingFloats, hcrfFloats)));
    }

    /** A clip with the wrong columns is reported before its duration is checked, as in a prediction. */
    private static double computeDurationSeconds(Model model, Map<String, Clip> clips) {
        SequenceResampler resampler = new SequenceResampler(model.projection().schema(), clips);
        resampler.requireMatchingColumns();
        return resampler.computeDurationSeconds();
    }

    private static long sumFeatureBytes(Map<String, Clip> clips) {
        return clips.values().stream()
                .mapToLong(clip -> clip.features().bytes().length
                        + (long) Double.BYTES * clip.features().timestamps().frameCount())
                .sum();
    }
}
