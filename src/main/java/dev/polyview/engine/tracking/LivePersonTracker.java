package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameConverter;
import dev.polyview.engine.io.video.FrameSize;
import java.util.function.Consumer;

/** Runs a {@link PersonTracker} on frames of one size that the caller pushes, on the calling thread. */
public final class LivePersonTracker {
    private final PersonTracker tracker;
    private final FramePreprocessor preprocessor;
    private final Consumer<TrackedFrame> sink;
    private long frameCount;

    /** @param delaySeconds the time after a frame from which later frames no longer contribute to its result */
    public LivePersonTracker(FrameSize videoSize, double delaySeconds, Consumer<TrackedFrame> sink) {
        tracker = new PersonTracker(delaySeconds);
        preprocessor = new FramePreprocessor(PersonTracker.computeTrackingSize(videoSize), /* needsColor= */ false);
        this.sink = sink;
    }

    /** Returns the most heap that the retained frames occupy, in planes of the tracking resolution. */
    public static long countRetainedPlanes(double delaySeconds, double frameRate) {
        double retainedSeconds = delaySeconds + CropWindowSmoother.RADIUS_SECONDS;
        return (long) Math.ceil(retainedSeconds * (frameRate + 2 / PersonTracker.KEYFRAME_INTERVAL_SECONDS));
    }

    public void addFrame(FrameConverter image, double seconds) {
        tracker.addFrame(preprocessor.preprocessFrame(image, seconds, frameCount++, null));
    }

    /** Passes the frames up to {@code seconds} to the sink, in order. */
    public void emitFramesUntil(double seconds) {
        tracker.emitFramesUntil(seconds);
        tracker.drainOutput().forEach(sink);
    }
}
