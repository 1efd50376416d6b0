package dev.polyview.engine.tracking;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.tracking.FramePreprocessor.DecodedFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the subject and the camera through a video, with a fixed delay that bounds the memory use. The stages are:
 *
 * <ol>
 *   <li>{@link CameraMotionEstimator} aligns each frame with its predecessor, and {@link SceneCutDetector} examines the
 *       difference that remains.
 *   <li>{@link SubjectFollower} finds the subject's pose in the keyframes.
 *   <li>Once the following frames are known, {@link TrackInterpolator} interpolates the pose and smooths the crop window.
 * </ol>
 */
public final class PersonTracker {
    /** The maximum longer side of the tracking resolution. */
    public static final int MAX_SIDE_PIXELS = 480;

    /** The heap of the integral images and the resampling buffers, in planes of one byte per pixel. */
    public static final int WORKING_PLANE_COUNT = 30;

    /** The minimum time between keyframes. It gives every third frame at 25 frames per second, and every fourth at 30. */
    static final double KEYFRAME_INTERVAL_SECONDS = 0.115;

    /** With this delay, every observation that contributes to a frame is final. */
    private static final double FILE_DELAY_SECONDS =
            SubjectFollower.MAX_BACKTRACK_SECONDS + CropWindowSmoother.RADIUS_SECONDS;

    /** In grey levels. Noise and motion blur must not end a scene. */
    private static final double MIN_CUT_INCREASE = 3;

    /** A camera that keeps moving forwards zooms without bound, until scene coordinates would lose their precision. */
    private static final double MAX_SCENE_ZOOM = 1e6;

    /** Video whose longer side is at most this is a tight crop, because a recognisable person fills the frame. */
    private static final int MAX_CROP_SIDE_PIXELS = 96;

    /** The same limit for portrait and square video, the usual shapes of a crop. */
    private static final int MAX_PORTRAIT_CROP_SIDE_PIXELS = 128;

    private final double delaySeconds;
    private final SceneCutDetector cutDetector = new SceneCutDetector(MIN_CUT_INCREASE);
    private final TrackInterpolator interpolator = new TrackInterpolator();

    /** The frames of the current scene that are still needed. The first {@link #emittedCount} have been emitted. */
    private final List<PendingFrame> frames = new ArrayList<>();

    /** The emitted frames that the sink has not received yet. */
    private final List<TrackedFrame> output = new ArrayList<>();

    private int emittedCount;
    private SubjectFollower follower;
    private @Nullable ImagePyramid previousPyramid;

    PersonTracker(double delaySeconds) {
        this.delaySeconds = delaySeconds;
        follower = new SubjectFollower(delaySeconds);
    }

    public static FrameSize computeTrackingSize(FrameSize videoSize) {
        return videoSize.limitLongerSide(MAX_SIDE_PIXELS);
    }

    /** Returns whether the video is already cropped to the person, so that it needs no tracking. */
    public static boolean isTightCrop(FrameSize videoSize, PersonAnnotations annotations) {
        int longerSide = Math.max(videoSize.width(), videoSize.height());
        return longerSide <= MAX_CROP_SIDE_PIXELS
                ? annotations.boxes() == null
                : longerSide == videoSize.height()
                        && longerSide <= MAX_PORTRAIT_CROP_SIDE_PIXELS
                        && annotations.equals(PersonAnnotations.NONE);
    }

    /**
     * Passes every frame of {@code video} to {@code sink}, in order, but not always on the calling thread. A tight crop has no subject.
     *
     * @param needsColor whether every frame's image must have chroma, and not only those of keyframes
     */
    public static void track(
            VideoReader video,
            PersonAnnotations annotations,
            boolean needsColor,
            TaskContext context,
            Consumer<TrackedFrame> sink) {
        FrameSize videoSize = video.displaySize();
        if (!isTightCrop(videoSize, annotations)) {
            try (FrameReader reader = new FrameReader(video, annotations, needsColor)) {
                new PersonTracker(FILE_DELAY_SECONDS).processVideo(reader, context, sink);
            }
            return;
        }
        while (video.readNextFrame()) {
            sink.accept(new TrackedFrame(
                    video.seconds(),
                    video.frameIndex(),
                    new ColorImage(videoSize, List.of(video.toGrayPlane(videoSize))),
                    null,
                    Rect.of(videoSize),
                    null));
        }
    }

    /** While one batch is tracked, an idle core passes on the previous batch's output and decodes the next batch. */
    private void processVideo(FrameReader reader, TaskContext context, Consumer<TrackedFrame> sink) {
        for (List<DecodedFrame> nextBatch = new ArrayList<>(reader.readBatch()); !nextBatch.isEmpty(); ) {
            List<DecodedFrame> batch = List.copyOf(nextBatch);
            List<TrackedFrame> previousOutput = drainOutput();
            nextBatch.clear();
            context.forEach(2, task -> {
                if (task == 0) {
                    batch.forEach(this::addFrame);
                } else {
                    previousOutput.forEach(sink);
                    nextBatch.addAll(reader.readBatch());
                }
            });
        }
        emitFramesUntil(Double.POSITIVE_INFINITY);
        output.forEach(sink);
    }

    /** Returns the frames that were emitted since the previous call. */
    List<TrackedFrame> drainOutput() {
        List<TrackedFrame> drained = List.copyOf(output);
        output.clear();
        return drained;
    }

    void addFrame(DecodedFrame decoded) {
        PendingFrame frame = decoded.frame();
        locateCamera(frame, decoded.pyramid());
        if (decoded.annotatedBox() != null) {
            frame.setAnnotatedBox(decoded.annotatedBox());
        }
        frames.add(frame);
        if (frame.isKeyframe) {
            follower.addKeyframe(frame);
        }
        emitFramesUntil(frame.seconds - delaySeconds);
    }

    /** Sets the frame's camera transform. At a scene cut, it finishes the previous scene. */
    private void locateCamera(PendingFrame frame, ImagePyramid pyramid) {
        if (previousPyramid != null) {
            PendingFrame previous = frames.getLast();
            CameraMotionEstimator.Alignment alignment =
                    CameraMotionEstimator.align(previousPyramid, pyramid, findForeground(previous));
            frame.sceneIndex = previous.sceneIndex;
            if (cutDetector.detectCut(alignment.meanDifference())
                    || Math.max(previous.camera.scale(), 1 / previous.camera.scale()) > MAX_SCENE_ZOOM) {
                emitFramesUntil(Double.POSITIVE_INFINITY);
                frames.clear();
                emittedCount = 0;
                follower = new SubjectFollower(delaySeconds);
                frame.sceneIndex++;
            } else {
                frame.camera = previous.camera.andThen(alignment.transform());
                frame.movingRegion = frame.isKeyframe
                        ? MovingRegionDetector.findMovingRegion(previousPyramid, pyramid, alignment.transform())
                                .orElse(null)
                        : null;
            }
        }
        previousPyramid = pyramid;
    }

    /** Returns the subject's last known box with a margin for its motion since then, or null. */
    private @Nullable Rect findForeground(PendingFrame previous) {
        return frames.reversed().stream()
                .takeWhile(frame -> frame.seconds >= previous.seconds - 3 * KEYFRAME_INTERVAL_SECONDS)
                .map(frame -> frame.annotatedObservation != null ? frame.annotatedObservation : frame.poseObservation)
                .filter(Objects::nonNull)
                .findFirst()
                .map(observation -> previous.camera.apply(
                        observation.box().expand(observation.size() / 6, observation.size() / 20)))
                .orElse(null);
    }

    void emitFramesUntil(double seconds) {
        while (emittedCount < frames.size() && frames.get(emittedCount).seconds <= seconds) {
            PendingFrame frame = frames.get(emittedCount++);
            for (; frames.getFirst().seconds < frame.seconds - CropWindowSmoother.RADIUS_SECONDS; emittedCount--) {
                frames.removeFirst();
            }
            output.add(interpolator.interpolate(
                    frame,
                    frames.stream()
                            .takeWhile(other -> other.seconds <= frame.seconds + CropWindowSmoother.RADIUS_SECONDS)
                            .toList()));
        }
    }
}
