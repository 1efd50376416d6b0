package dev.polyview.engine.duplicates;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.MotionGrid;
import dev.polyview.engine.descriptor.VideoTerm;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Decides whether two videos of the same length are encodings of one recording. It correlates the changes of their
 * edge features, which depend on the encoding less than optical flow does.
 */
final class VideoCopyVerifier {
    private static final int LAG_FRAMES = 3;

    static final int FIRST_FRAME = LAG_FRAMES;

    private static final int EDGE_FEATURE_COUNT = MotionGrid.FEATURE_COUNT / 2;

    /** Distinct clips of four public data sets reach 0.80, and most copies at 0.2 bits per pixel exceed 0.9. */
    private static final double MIN_BOX_CORRELATION = 0.85;

    /** A copy may be tracked differently, which changes only its box. Two people who run along the same path reach 0.89. */
    private static final double MIN_FRAME_CORRELATION = 0.93;

    private VideoCopyVerifier() {}

    static boolean isCopy(Clip first, Clip second, int frameCount) {
        ToDoubleFunction<VideoTerm> correlation = term -> computeCosine(
                computeEdgeChanges(first, term, IntStream.range(FIRST_FRAME, frameCount)),
                computeEdgeChanges(second, term, IntStream.range(FIRST_FRAME, frameCount)));
        return correlation.applyAsDouble(VideoTerm.BOX) > MIN_BOX_CORRELATION
                || correlation.applyAsDouble(VideoTerm.FRAME) > MIN_FRAME_CORRELATION;
    }

    /** Returns the concatenated changes of a grid's edge features up to each of these frames. */
    static double[] computeEdgeChanges(Clip clip, VideoTerm term, IntStream frameIndices) {
        int edgesEnd =
                Math.min(term.getStoredEnd(), clip.features().featureSchema().featureCount());
        return frameIndices
                .mapToObj(frame ->
                        clip.decodeFrames(frame - LAG_FRAMES, frame + 1).offsets())
                .flatMapToDouble(rows -> IntStream.range(edgesEnd - EDGE_FEATURE_COUNT, edgesEnd)
                        .mapToDouble(column -> rows.get(LAG_FRAMES, column) - rows.get(0, column)))
                .toArray();
    }

    /** Returns NaN if a vector is zero. */
    static double computeCosine(double[] first, double[] second) {
        double product = 0;
        double firstSquares = 0;
        double secondSquares = 0;
        for (int i = 0; i < first.length; i++) {
            product += first[i] * second[i];
            firstSquares += first[i] * first[i];
            secondSquares += second[i] * second[i];
        }
        return product / Math.sqrt(firstSquares * secondSquares);
    }
}
