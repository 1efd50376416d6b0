package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FileSignature;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import java.io.IOException;

/** Reads masks by thresholding the frames of a video or an image sequence. */
final class VideoMaskSource implements MaskSource {
    /** The middle of the 8-bit range, so that ringing artefacts of lossy codecs do not cross the threshold. */
    private static final int DEFAULT_THRESHOLD = 128;

    private final VideoReader reader;
    private byte[] gray = {};
    private int threshold;

    private VideoMaskSource(VideoReader reader) {
        this.reader = reader;
    }

    static VideoMaskSource open(MediaFile file, FrameSize videoSize) throws IOException {
        if (!file.hasExtension("zip")) {
            FileSignature.VIDEO.rejectMismatch(file.path());
        }
        VideoReader reader = VideoReader.openWithoutDecimation(file);
        if (!reader.displaySize().matchesAspectRatio(videoSize)) {
            reader.close();
            throw new BadInputException(
                    "frame size %s does not match the aspect ratio of the video frame size %s",
                    reader.displaySize(), videoSize);
        }
        return new VideoMaskSource(reader);
    }

    @Override
    public FrameSize size() {
        return reader.displaySize();
    }

    @Override
    public boolean seekToFrame(long frameIndex) {
        while (reader.frameIndex() < frameIndex) {
            if (!reader.readNextFrame()) {
                return false;
            }
        }
        gray = reader.toGrayPlane(size());
        int unionOfBits = 0;
        for (byte level : gray) {
            unionOfBits |= level;
        }
        // Segmentation tools may write class indices: 0 for the background and 1 for the person.
        threshold = unionOfBits == 1 ? 1 : DEFAULT_THRESHOLD;
        return true;
    }

    @Override
    public boolean isPerson(int x, int y) {
        return Byte.toUnsignedInt(gray[y * size().width() + x]) >= threshold;
    }

    @Override
    public void close() {
        reader.close();
    }
}
