package dev.polyview.engine.tracking;

import dev.polyview.engine.io.annotation.BoundingBoxTrack;
import dev.polyview.engine.io.annotation.MaskReader;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.FramePreprocessor.DecodedFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes a video and its annotations at the tracking resolution. */
final class FrameReader implements AutoCloseable {
    private static final int FRAMES_PER_BATCH = 12;

    private final VideoReader video;
    private final FrameSize size;
    private final FramePreprocessor preprocessor;
    private final @Nullable BoundingBoxTrack boxes;
    private final @Nullable MaskReader masks;
    private boolean hasEnded;

    FrameReader(VideoReader video, PersonAnnotations annotations, boolean needsColor) {
        this.video = video;
        size = PersonTracker.computeTrackingSize(video.displaySize());
        preprocessor = new FramePreprocessor(size, needsColor);
        boxes = annotations.boxes() == null ? null : new BoundingBoxTrack(annotations.boxes(), video.storedSize());
        masks = annotations.mask() == null ? null : new MaskReader(annotations.mask(), video.storedSize());
    }

    /** Returns the next few frames, or none at the end of the video. */
    List<DecodedFrame> readBatch() {
        List<DecodedFrame> batch = new ArrayList<>();
        while (!hasEnded && batch.size() < FRAMES_PER_BATCH) {
            hasEnded = !video.readNextFrame();
            if (!hasEnded) {
                batch.add(preprocessor.preprocessFrame(
                        video.converter(), video.seconds(), video.frameIndex(), readAnnotatedBox()));
            }
        }
        return batch;
    }

    private @Nullable Rect readAnnotatedBox() {
        if (masks == null) {
            return boxes == null
                    ? null
                    : boxes.interpolateBox(video.frameIndex()).scale(size.width(), size.height());
        }
        boolean[] mask = new boolean[size.pixelCount()];
        return masks.read(video.frameIndex(), size, mask)
                ? PixelBox.fromMask(mask, size).map(PixelBox::toRect).orElse(null)
                : null;
    }

    @Override
    public void close() {
        if (masks != null) {
            masks.close();
        }
    }
}
