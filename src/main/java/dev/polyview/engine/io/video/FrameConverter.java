package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Converts a decoder's current frame to planes in display orientation, at the size that the caller requests. */
public final class FrameConverter {
    /** The properties of the first frame that are applied to all later ones. */
    record Layout(Orientation orientation, FrameSize storedSize, FrameSize displaySize, boolean isDepth) {
        static Layout of(AVFrame frame) {
            Orientation orientation = Orientation.of(frame);
            double pixelAspectRatio = av_q2d(frame.sample_aspect_ratio());
            int displayWidth = pixelAspectRatio > 0.1 && pixelAspectRatio < 10
                    ? (int) Math.ceil(frame.width() * pixelAspectRatio)
                    : frame.width();
            return new Layout(
                    orientation,
                    orientation.transformSize(new FrameSize(frame.width(), frame.height())),
                    orientation.transformSize(new FrameSize(displayWidth, frame.height())),
                    FrameScaler.isDepthFormat(frame.format()));
        }
    }

    private record OutputFormat(FrameSize outputSize, boolean includeChroma) {}

    private final AVFrame frame;
    private final boolean isDithered;
    private final Layout layout;
    private final Map<OutputFormat, FrameScaler> scalers = new HashMap<>();

    /** {@code frame} contains the first frame, and the decoder overwrites it with each later one. */
    FrameConverter(AVFrame frame, boolean isDithered) {
        this.frame = frame;
        this.isDithered = isDithered;
        layout = Layout.of(frame);
    }

    Layout layout() {
        return layout;
    }

    /** Returns the frame size after applying the orientation and the pixel aspect ratio. */
    public FrameSize displaySize() {
        return layout.displaySize;
    }

    /** Returns the current frame as a row-major 8-bit greyscale image. */
    public byte[] toGrayPlane(FrameSize outputSize) {
        return scaleFrame(new OutputFormat(outputSize, false)).getFirst();
    }

    /**
     * Returns the current frame as row-major Y, Cb and Cr planes, with neutral chroma at 128. Depth video has only the
     * Y plane.
     */
    public List<byte[]> toYuvPlanes(FrameSize outputSize) {
        // Depth shares the scaler of toGrayPlane, so that both have the same gain.
        return scaleFrame(new OutputFormat(outputSize, !FrameScaler.isDepthFormat(frame.format())));
    }

    private List<byte[]> scaleFrame(OutputFormat format) {
        return scalers.computeIfAbsent(
                        format,
                        _ -> new FrameScaler(
                                format.outputSize,
                                layout.orientation,
                                frame.format(),
                                isDithered,
                                format.includeChroma))
                .scale(frame);
    }

    /** Frees the native memory. Only the reader that created this converter calls it. */
    void freeScalers() {
        scalers.values().forEach(FrameScaler::close);
        scalers.clear();
    }
}
