package dev.polyview.service.playback;

import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.tracking.TrackedFrame;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

record PreviewFrame(
        @Schema(description = "The 0-based frame number in the file")
        long frame,

        double seconds,

        @Schema(
                description =
                        "The person's bounding box. Null if no person is detected, or the clip is already cropped")
        @Nullable
        Rect body,

        @Schema(description = "The crop that the descriptor receives")
        Rect window,

        @Schema(description = "The position of each of the preview's landmarkNames. Null if no pose is found") @Nullable
        List<Point> landmarks) {
    static PreviewFrame of(TrackedFrame frame) {
        double scaleX = 1.0 / frame.image().size().width();
        double scaleY = 1.0 / frame.image().size().height();
        return new PreviewFrame(
                frame.frameIndex(),
                frame.seconds(),
                frame.subject() == null ? null : frame.subject().boundingBox().scale(scaleX, scaleY),
                frame.cropWindow().scale(scaleX, scaleY),
                frame.pose() == null
                        ? null
                        : frame.pose().landmarks().stream()
                                .map(point -> new Point(round(point.x() * scaleX), round(point.y() * scaleY)))
                                .toList());
    }

    /** Four decimals are a fraction of a pixel, and halve the size of the response. */
    private static double round(double fraction) {
        return Math.rint(1e4 * fraction) / 1e4;
    }
}
