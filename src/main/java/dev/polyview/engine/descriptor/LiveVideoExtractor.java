package dev.polyview.engine.descriptor;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.video.FrameConverter;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.ImageStreamReader;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.LivePersonTracker;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PersonTracker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the features of a stream of encoded images, as {@link FeatureExtractor} does for a file, but with a short
 * delay. The first image determines whether the stream is a tight crop, so all its frames have the same feature count.
 *
 * <p>An instance holds FFmpeg's native memory until it is closed. It is not thread-safe.
 */
public final class LiveVideoExtractor implements AutoCloseable {
    /** The tracker's look-ahead. It covers the next two keyframes at 25 or 30 frames per second. */
    public static final double DELAY_SECONDS = 0.3;

    /** Tracking restarts after a longer interval between images, because no motion can be estimated across it. */
    private static final double MAX_INTERVAL_SECONDS = 1;

    /**
     * The features of one retained image.
     *
     * @param features as stored for a file: {@link VideoTerm#BOX} for a tight crop, and otherwise all {@link VideoTerm}s.
     *     The receiver owns the array
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Frame(double seconds, float[] features, PersonPresence person) {}

    private final ImageStreamReader reader = new ImageStreamReader();
    private final Consumer<Frame> sink;
    private final Deque<Frame> pendingFrames = new ArrayDeque<>();
    private @Nullable CroppedVideoExtractor cropExtractor;
    private @Nullable LivePersonTracker tracker;
    private @Nullable FrameSize previousSize;
    private double previousSeconds;
    private boolean isClosed;

    public LiveVideoExtractor(Consumer<Frame> sink) {
        this.sink = sink;
    }

    /** Returns the heap and native memory of one instance at the pixel limit, without the shared pose models. */
    public static long estimateBytes() {
        long planeCount = LivePersonTracker.countRetainedPlanes(DELAY_SECONDS, VideoReader.MAX_FRAME_RATE)
                + PersonTracker.WORKING_PLANE_COUNT;
        return planeCount * PersonTracker.MAX_SIDE_PIXELS * PersonTracker.MAX_SIDE_PIXELS
                + ImageStreamReader.MAX_DECODER_BYTES;
    }

    /**
     * Adds a JPEG or PNG image, and passes the frames that are at least {@link #DELAY_SECONDS} older to the sink.
     *
     * @param seconds must exceed that of the previous call
     * @throws BadInputException if the image is invalid, or has more than {@link ImageStreamReader#MAX_PIXELS} pixels
     */
    public void addImage(double seconds, byte[] encodedImage) {
        if (isClosed) {
            throw new IllegalStateException("addImage was called after close");
        }
        reader.readImage(seconds, encodedImage).ifPresent(image -> addFrame(image, seconds));
        emitFramesUntil(seconds - DELAY_SECONDS);
    }

    /** Passes the remaining frames to the sink, at the end of the stream. */
    public void finish() {
        if (cropExtractor != null) {
            cropExtractor.finish();
        }
        emitFramesUntil(Double.POSITIVE_INFINITY);
    }

    private void addFrame(FrameConverter image, double seconds) {
        FrameSize size = image.displaySize();
        if (previousSize == null && PersonTracker.isTightCrop(size, PersonAnnotations.NONE)) {
            cropExtractor = new CroppedVideoExtractor(
                    (row, rowSeconds) -> enqueueFrame(rowSeconds, row, PersonPresence.NOT_SEARCHED));
        }
        if (cropExtractor != null) {
            cropExtractor.addFrame(image, seconds);
        } else {
            if (tracker == null || !size.equals(previousSize) || seconds - previousSeconds > MAX_INTERVAL_SECONDS) {
                drainTracker(Double.POSITIVE_INFINITY);
                tracker = createTracker(size);
            }
            tracker.addFrame(image, seconds);
        }
        previousSize = size;
        previousSeconds = seconds;
    }

    private LivePersonTracker createTracker(FrameSize size) {
        TrackedVideoExtractor extractor = new TrackedVideoExtractor(size);
        return new LivePersonTracker(
                size,
                DELAY_SECONDS,
                frame -> enqueueFrame(
                        frame.seconds(),
                        extractor.computeFeatures(frame),
                        frame.subject() == null ? PersonPresence.NOT_FOUND : PersonPresence.FOUND));
    }

    /** Rounds a copy of {@code row} to half precision, in which a model's training features were stored. */
    private void enqueueFrame(double seconds, float[] row, PersonPresence person) {
        float[] features = new float[row.length];
        FrameFeatures.decodeFloat16(VideoFeatureBuffer.encodeFloat16(row), features);
        pendingFrames.add(new Frame(seconds, features, person));
    }

    private void drainTracker(double seconds) {
        if (tracker != null) {
            tracker.emitFramesUntil(seconds);
        }
    }

    private void emitFramesUntil(double seconds) {
        drainTracker(seconds);
        while (!pendingFrames.isEmpty() && pendingFrames.getFirst().seconds <= seconds) {
            sink.accept(pendingFrames.removeFirst());
        }
    }

    /** Frees the native memory, without passing frames to the sink. Later calls have no effect. */
    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            reader.close();
        }
    }
}
