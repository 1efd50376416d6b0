package dev.polyview.engine.duplicates;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.math.Indices;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * A small summary of a clip that survives rounding and re-encoding. Both kinds use a count sketch (Charikar, Chen and
 * Farach-Colton 2002), which adds each value with a pseudorandom sign to a pseudorandom bin.
 */
public final class ClipFingerprint {
    private static final int ANCHOR_COUNT = 8;
    private static final int MIN_ANCHOR_CELLS = 96;
    private static final int MIN_ANCHOR_RADIUS = 4;

    /** A bin below this fraction of the anchor's change counts as negative, so that float errors cannot flip an exact 0. */
    private static final double ZERO_TOLERANCE = 1e-3;

    private static final int SKETCH_FRAME_COUNT = 12;
    private static final int SKETCH_BIN_COUNT = 64;

    /**
     * One of a table's largest changes between consecutive frames. A trimmed copy has some of the same anchors.
     *
     * @param hash the signs of the sketch of the changes around the frame
     */
    record Anchor(int frameIndex, int hash) {}

    final String recordingHash;
    final int startIndex;
    final int frameCount;

    /** Empty for video. */
    final List<Anchor> anchors;

    /** The sketch of a video's edge changes at a few frames. Empty for a table, and for a video too short to compare. */
    final double[] sketch;

    /** {@code recordingHash} identifies the recording that the clip is a range of. */
    public ClipFingerprint(String recordingHash, Clip clip) {
        this.recordingHash = recordingHash;
        startIndex = clip.startIndex();
        frameCount = clip.frameCount();
        boolean isVideo = clip.features().featureSchema().kind() == ViewKind.VIDEO;
        anchors = isVideo
                ? List.of()
                : findAnchors(clip.decodeFrames(0, frameCount).offsets());
        sketch = isVideo && frameCount >= VideoCopyVerifier.FIRST_FRAME + SKETCH_FRAME_COUNT
                ? sketchVideo(clip)
                : new double[0];
    }

    private static List<Anchor> findAnchors(FMatrixRMaj frames) {
        int width = frames.numCols;
        double[] energies = new double[frames.numRows];
        for (int frame = 1; frame < frames.numRows; frame++) {
            for (int cell = frame * width; cell < (frame + 1) * width; cell++) {
                double change = frames.data[cell] - frames.data[cell - width];
                energies[frame] += change * change;
            }
        }
        List<Anchor> anchors = new ArrayList<>();
        for (int frame = Indices.argMax(energies);
                anchors.size() < ANCHOR_COUNT && energies[frame] > 0;
                frame = Indices.argMax(energies)) {
            anchors.add(new Anchor(frame, hashChanges(frames, frame, ZERO_TOLERANCE * Math.sqrt(energies[frame]))));
            energies[frame] = 0;
        }
        return anchors;
    }

    private static int hashChanges(FMatrixRMaj frames, int centerFrame, double threshold) {
        int width = frames.numCols;
        int radius = Math.max(MIN_ANCHOR_RADIUS, Math.ceilDiv(MIN_ANCHOR_CELLS, 2 * width));
        int endCell = Math.min(frames.numRows, centerFrame + radius) * width;
        double[] bins = new double[Integer.SIZE];
        for (int cell = Math.max(1, centerFrame - radius) * width; cell < endCell; cell++) {
            addToSketch(bins, cell - centerFrame * width, frames.data[cell] - frames.data[cell - width]);
        }
        int hash = 0;
        for (double bin : bins) {
            hash = 2 * hash + (bin > threshold ? 1 : 0);
        }
        return hash;
    }

    private static double[] sketchVideo(Clip clip) {
        int frameCount = clip.frameCount() - VideoCopyVerifier.FIRST_FRAME;
        double[] changes = VideoCopyVerifier.computeEdgeChanges(
                clip,
                VideoTerm.FRAME,
                IntStream.range(0, SKETCH_FRAME_COUNT)
                        .map(index -> VideoCopyVerifier.FIRST_FRAME
                                + Indices.computeBinCenter(index, SKETCH_FRAME_COUNT, frameCount)));
        double[] bins = new double[SKETCH_BIN_COUNT];
        for (int cell = 0; cell < changes.length; cell++) {
            addToSketch(bins, cell, changes[cell]);
        }
        return bins;
    }

    /** The bin count must be a power of two. */
    private static void addToSketch(double[] bins, int index, double value) {
        long hash = index * 0x9E3779B97F4A7C15L;
        hash = (hash ^ (hash >>> 32)) * 0xBF58476D1CE4E5B9L;
        bins[(int) (hash >>> 40) & (bins.length - 1)] += hash < 0 ? -value : value;
    }
}
