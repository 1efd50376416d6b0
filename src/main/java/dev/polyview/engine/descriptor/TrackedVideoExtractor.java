package dev.polyview.engine.descriptor;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.IntegralImage;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PersonTracker;
import dev.polyview.engine.tracking.TrackedFrame;
import java.nio.FloatBuffer;

/** Extracts the features of all {@link VideoTerm}s from a video of full frames. */
final class TrackedVideoExtractor {
    private final WindowedMotionGrid boxGrid = new WindowedMotionGrid();
    private final WindowedMotionGrid frameGrid = new WindowedMotionGrid();
    private IntegralImage image;
    private IntegralImage previousImage;
    private double previousSeconds;

    TrackedVideoExtractor(FrameSize videoSize) {
        FrameSize size = PersonTracker.computeTrackingSize(videoSize);
        image = new IntegralImage(size);
        previousImage = new IntegralImage(size);
    }

    static FrameFeatures extract(
            VideoReader video, PersonAnnotations annotations, TaskContext context, Runnable onFrame) {
        TrackedVideoExtractor extractor = new TrackedVideoExtractor(video.displaySize());
        VideoFeatureBuffer buffer = new VideoFeatureBuffer();
        PersonTracker.track(
                video,
                annotations,
                /* needsColor= */ false,
                context,
                frame -> {
                    onFrame.run();
                    buffer.addRow(extractor.computeFeatures(frame), frame.seconds());
                    buffer.addPersonFlag(frame.subject() != null);
                });
        return buffer.buildFeatures(video.hasTimestamps(), (int) video.frameIndex() + 1);
    }

    /** Returns the features of the next frame. Frames must be passed in order. */
    float[] computeFeatures(TrackedFrame frame) {
        IntegralImage reusedImage = previousImage;
        previousImage = image;
        image = reusedImage;
        image.setImage(frame.grayPlane());
        double intervalSeconds = frame.seconds() - previousSeconds;
        FloatBuffer row = FloatBuffer.allocate(VideoTerm.STORED_FEATURE_COUNT);
        row.put(boxGrid.computeFeatures(
                frame.cropWindow(), previousImage, image, frame.cameraMotion(), intervalSeconds));
        row.put(frameGrid.computeFeatures(
                frame.steadyFrame(), previousImage, image, frame.cameraMotion(), intervalSeconds));
        TrackedFrame.Subject subject = frame.subject();
        if (subject != null && subject.pose() != null) {
            PoseDescriptor.writeFeatures(subject.pose(), subject.hipVelocity(), subject.size(), row);
        }
        previousSeconds = frame.seconds();
        return row.array();
    }
}
