package dev.polyview.engine.fusion;

import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.math.ElementwiseKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** A list of (sequence, frame) indices, whose values are gathered into the rows of a matrix only when needed. */
final class FrameSelection {
    /** Large enough for full matrix-product throughput, and small enough to stay in cache. */
    static final int BLOCK_ROWS = 512;

    private final List<SequenceDescriptors> sequences;
    private final int[] sequenceIndices;
    private final int[] frameIndices;

    private FrameSelection(List<SequenceDescriptors> sequences, int[] sequenceIndices, int[] frameIndices) {
        this.sequences = sequences;
        this.sequenceIndices = sequenceIndices;
        this.frameIndices = frameIndices;
    }

    static FrameSelection ofAllFrames(List<SequenceDescriptors> sequences) {
        int totalFrameCount =
                sequences.stream().mapToInt(SequenceDescriptors::frameCount).sum();
        FrameSelection rows = new FrameSelection(sequences, new int[totalFrameCount], new int[totalFrameCount]);
        for (int sequence = 0, row = 0; sequence < sequences.size(); sequence++) {
            for (int frame = 0; frame < sequences.get(sequence).frameCount(); frame++, row++) {
                rows.sequenceIndices[row] = sequence;
                rows.frameIndices[row] = frame;
            }
        }
        return rows;
    }

    int rowCount() {
        return frameIndices.length;
    }

    int getSequenceIndex(int row) {
        return sequenceIndices[row];
    }

    int getFrameIndex(int row) {
        return frameIndices[row];
    }

    FrameSelection selectRows(IntStream rows) {
        int[] selected = rows.toArray();
        return new FrameSelection(
                sequences,
                Arrays.stream(selected).map(this::getSequenceIndex).toArray(),
                Arrays.stream(selected).map(this::getFrameIndex).toArray());
    }

    int blockCount() {
        return Math.ceilDiv(rowCount(), BLOCK_ROWS);
    }

    FrameSelection getBlock(int blockIndex) {
        return selectRows(
                IntStream.range(blockIndex * BLOCK_ROWS, Math.min(rowCount(), (blockIndex + 1) * BLOCK_ROWS)));
    }

    boolean hasView(int row, int viewIndex) {
        ViewDescriptors track =
                sequences.get(sequenceIndices[row]).descriptorsByView().get(viewIndex);
        return track != null && track.containsFrame(frameIndices[row]);
    }

    /**
     * Writes a view's standardised frames to {@code target} from {@code firstColumn} on, with zeros where the view is
     * missing.
     */
    void gather(int viewIndex, Standardizer standardizer, FMatrixRMaj target, int firstColumn) {
        int featureCount = standardizer.featureCount();
        ViewDescriptors track = null;
        float[] shift = new float[0];
        for (int row = 0; row < rowCount(); row++) {
            if (row == 0 || sequenceIndices[row] != sequenceIndices[row - 1]) {
                track = sequences.get(sequenceIndices[row]).descriptorsByView().get(viewIndex);
                shift = track == null ? shift : standardizer.computeShift(track.features());
            }
            int targetOffset = row * target.numCols + firstColumn;
            if (track != null && track.containsFrame(frameIndices[row])) {
                int sourceOffset = (frameIndices[row] - track.firstFrameIndex()) * featureCount;
                ElementwiseKernel.shiftAndScale(
                        track.features().offsets().data,
                        sourceOffset,
                        shift,
                        standardizer.scale().data,
                        target.data,
                        targetOffset);
            } else {
                Arrays.fill(target.data, targetOffset, targetOffset + featureCount, 0);
            }
        }
    }

    FMatrixRMaj gather(int viewIndex, Standardizer standardizer) {
        FMatrixRMaj frames = new FMatrixRMaj(rowCount(), standardizer.featureCount());
        gather(viewIndex, standardizer, frames, 0);
        return frames;
    }
}
