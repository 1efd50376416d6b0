package dev.polyview.engine.descriptor;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.flow.IterativeLucasKanadeKernel;
import dev.polyview.engine.io.annotation.MaskReader;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.pose.LandmarkEstimator;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PersonTracker;
import dev.polyview.engine.tracking.PixelBox;
import dev.polyview.engine.tracking.TrackedFrame;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Extracts radial histograms of the silhouette, the horizontal optical flow and the vertical optical flow within the
 * person's bounding box (Tran and Sorokin, 2008). The silhouette histogram is normalised to unit L2 norm, and so is the
 * pair of flow histograms. Without the user's masks, the pose model gives the silhouette. Where it finds no pose,
 * as in a tight crop, the gradient magnitude replaces the silhouette, and the bounding box is the user's or the entire frame.
 *
 * <p>An instance processes the frames of one video in order.
 */
final class RadialDescriptor {
    static final int FEATURE_COUNT = 3 * RadialBins.BIN_COUNT;

    private final FrameSize frameSize;
    private final IterativeLucasKanadeKernel flowKernel;
    private final RadialBins bins;
    private final float[] silhouette;
    private final byte[] previousImage;
    private final VideoFeatureBuffer buffer = new VideoFeatureBuffer();
    private final float[] featureRow = new float[FEATURE_COUNT];
    private int frameCount;
    private double previousTimeSeconds;

    RadialDescriptor(FrameSize frameSize) {
        this.frameSize = frameSize;
        flowKernel = new IterativeLucasKanadeKernel(frameSize);
        bins = new RadialBins(frameSize);
        silhouette = new float[IterativeLucasKanadeKernel.computePlaneLength(frameSize)];
        previousImage = new byte[frameSize.pixelCount()];
    }

    /** Extracts the features of {@code video}. If a mask is provided, frames after its last frame are omitted. */
    static FrameFeatures extract(
            VideoReader video, PersonAnnotations annotations, TaskContext context, Runnable onFrame) {
        FrameSize frameSize = PersonTracker.computeTrackingSize(video.displaySize());
        RadialDescriptor descriptor = new RadialDescriptor(frameSize);
        if (annotations.mask() == null) {
            boolean isTracked = !PersonTracker.isTightCrop(video.displaySize(), annotations);
            PersonTracker.track(
                    video,
                    annotations,
                    /* needsColor= */ true,
                    context,
                    frame -> {
                        onFrame.run();
                        descriptor.addTrackedFrame(frame, isTracked);
                    });
        } else {
            try (MaskReader maskReader = new MaskReader(annotations.mask(), video.storedSize())) {
                boolean[] mask = new boolean[frameSize.pixelCount()];
                while (video.readNextFrame() && maskReader.read(video.frameIndex(), frameSize, mask)) {
                    onFrame.run();
                    descriptor.addFrame(video.toGrayPlane(frameSize), mask, video.seconds());
                }
            }
        }
        return descriptor.buildFeatures(video.hasTimestamps(), (int) video.frameIndex() + 1);
    }

    private void addTrackedFrame(TrackedFrame frame, boolean recordsPerson) {
        TrackedFrame.Subject subject = frame.subject();
        if (subject != null && subject.pose() == null) {
            addFrame(
                    frame.grayPlane(),
                    null,
                    Optional.of(PixelBox.enclose(subject.boundingBox(), frameSize)),
                    frame.seconds());
        } else {
            addFrame(
                    frame.grayPlane(),
                    frame.pose() == null ? null : LandmarkEstimator.segmentPerson(frame.image(), frame.pose()),
                    frame.seconds());
        }
        if (recordsPerson && !buffer.isEmpty()) {
            buffer.addPersonFlag(subject != null);
        }
    }

    /** Processes the next greyscale frame. If {@code mask} has no foreground, the frame's features are all zero. */
    void addFrame(byte[] image, boolean @Nullable [] mask, double timeSeconds) {
        addFrame(
                image,
                mask,
                mask == null ? Optional.of(new PixelBox(0, 0, frameSize)) : PixelBox.fromMask(mask, frameSize),
                timeSeconds);
    }

    private void addFrame(byte[] image, boolean @Nullable [] mask, Optional<PixelBox> boundingBox, double timeSeconds) {
        Arrays.fill(featureRow, 0);
        boundingBox.ifPresent(box -> computeFeatureRow(image, mask, box));
        System.arraycopy(image, 0, previousImage, 0, previousImage.length);
        if (frameCount++ > 0) {
            buffer.addRow(featureRow, timeSeconds);
        }
        previousTimeSeconds = timeSeconds;
    }

    /** Builds the result. The first frame has no optical flow, and is omitted unless it is the only frame. */
    FrameFeatures buildFeatures(boolean timed, int sourceFrameCount) {
        if (buffer.isEmpty()) {
            buffer.addRow(featureRow, previousTimeSeconds);
        }
        return buffer.buildFeatures(timed, sourceFrameCount);
    }

    private void computeFeatureRow(byte[] image, boolean @Nullable [] mask, PixelBox box) {
        flowKernel.estimateFlow(frameCount == 0 ? image : previousImage, image, box);
        if (mask == null) {
            flowKernel.computeGradientMagnitudes(silhouette);
        } else {
            cropSilhouette(mask, box);
        }
        bins.computeHistograms(box.size(), silhouette, flowKernel.flowX, flowKernel.flowY, featureRow, 0);
        normalizeFeatures(0, RadialBins.BIN_COUNT);
        normalizeFeatures(RadialBins.BIN_COUNT, 2 * RadialBins.BIN_COUNT);
    }

    private void cropSilhouette(boolean[] mask, PixelBox box) {
        for (int y = 0; y < box.size().height(); y++) {
            int sourceOffset = (box.top() + y) * frameSize.width() + box.left();
            int targetOffset = IterativeLucasKanadeKernel.toIndex(box.size(), 0, y);
            for (int x = 0; x < box.size().width(); x++) {
                silhouette[targetOffset + x] = mask[sourceOffset + x] ? 1 : 0;
            }
        }
    }

    private void normalizeFeatures(int offset, int length) {
        float norm = (float) Math.sqrt(ElementwiseKernel.sumSquares(featureRow, offset, length));
        for (int i = offset; norm > 0 && i < offset + length; i++) {
            featureRow[i] /= norm;
        }
    }
}
