package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameConverter;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.ColorImage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scales consecutive frames to the tracking resolution, and selects the keyframes. */
final class FramePreprocessor {
    /** {@code annotatedBox} is null without annotations, and where a mask is empty or has ended. */
    record DecodedFrame(
            PendingFrame frame,
            ImagePyramid pyramid,
            @Nullable Rect annotatedBox) {}

    private final FrameSize size;
    private final boolean needsColor;
    private final IntegralImage integralImage;
    private double keyframeSeconds = Double.NEGATIVE_INFINITY;

    FramePreprocessor(FrameSize trackingSize, boolean needsColor) {
        size = trackingSize;
        this.needsColor = needsColor;
        integralImage = new IntegralImage(size);
    }

    DecodedFrame preprocessFrame(FrameConverter image, double seconds, long frameIndex, @Nullable Rect annotatedBox) {
        boolean isKeyframe = seconds - keyframeSeconds >= PersonTracker.KEYFRAME_INTERVAL_SECONDS;
        keyframeSeconds = isKeyframe ? seconds : keyframeSeconds;
        List<byte[]> planes = isKeyframe || needsColor ? image.toYuvPlanes(size) : List.of(image.toGrayPlane(size));
        integralImage.setImage(planes.getFirst());
        return new DecodedFrame(
                new PendingFrame(seconds, frameIndex, new ColorImage(size, planes), isKeyframe),
                ImagePyramid.of(integralImage, size),
                annotatedBox);
    }
}
