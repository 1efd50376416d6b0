package dev.polyview.engine.instant;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.io.ViewKind;
import java.util.List;
import org.ejml.data.DMatrixRMaj;

/** Computes the channels of one view's frames in order, from that frame and earlier ones only. */
interface FrameChannels {
    /**
     * Consecutive channels, from which some units draw all their taps.
     *
     * @param isStandardized false if the channels already have comparable scales
     */
    record Group(int firstChannel, int channelCount, boolean isStandardized) {}

    /** {@code frameRate} is in frames per second of the filters' time constants. */
    static FrameChannels of(InputSchema.View view, DMatrixRMaj columnMeans, double frameRate) {
        return view.featureSchema().kind() == ViewKind.VIDEO
                ? new VideoChannels(view.videoTerms(), frameRate)
                : new TableChannels(view.axisGroups(), columnMeans, frameRate);
    }

    /** The groups get equal numbers of units. The last one ends with the last channel. */
    List<Group> groups();

    /** Writes the channels of the next frame, and returns the power of its motion in an arbitrary unit. */
    double computeChannels(double[] frame, float[] channels);

    default int channelCount() {
        return groups().getLast().firstChannel + groups().getLast().channelCount;
    }
}
