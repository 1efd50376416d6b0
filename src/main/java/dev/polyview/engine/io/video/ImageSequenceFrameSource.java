package dev.polyview.engine.io.video;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_BMP;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PBM;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PGM;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PNG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PPM;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_TIFF;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_WEBP;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.MessageText;
import java.util.Map;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Decodes a zip archive of numbered image files as consecutive frames. */
final class ImageSequenceFrameSource implements FrameSource {
    private static final Map<String, Integer> CODEC_IDS_BY_EXTENSION = Map.ofEntries(
            Map.entry("png", AV_CODEC_ID_PNG),
            Map.entry("jpg", AV_CODEC_ID_MJPEG),
            Map.entry("jpeg", AV_CODEC_ID_MJPEG),
            Map.entry("bmp", AV_CODEC_ID_BMP),
            Map.entry("tif", AV_CODEC_ID_TIFF),
            Map.entry("tiff", AV_CODEC_ID_TIFF),
            Map.entry("webp", AV_CODEC_ID_WEBP),
            Map.entry("pbm", AV_CODEC_ID_PBM),
            Map.entry("pgm", AV_CODEC_ID_PGM),
            Map.entry("ppm", AV_CODEC_ID_PPM));

    private final FrameArchive archive;

    /** The time of each image since the first, in frames. */
    private final double[] timestamps;

    private final ImageDecoder decoder = new ImageDecoder(VideoReader.MAX_PIXELS);
    private int frameIndex = -1;

    ImageSequenceFrameSource(FrameArchive archive) {
        this.archive = archive;
        timestamps = archive.computeFramePositions();
    }

    @Override
    public boolean readNextFrame() {
        if (++frameIndex >= archive.frameCount()) {
            return false;
        }
        int codecId = CODEC_IDS_BY_EXTENSION.getOrDefault(
                MediaFile.parseExtension(archive.getEntryName(frameIndex)), AV_CODEC_ID_PNG);
        if (!decoder.decodeImage(codecId, archive.readFrame(frameIndex))) {
            throw new BadInputException(
                    "image %s is corrupt, does not match its file extension, or exceeds the maximum of %,d pixels",
                    MessageText.quote(archive.getEntryName(frameIndex)), VideoReader.MAX_PIXELS);
        }
        return true;
    }

    @Override
    public AVFrame frame() {
        return decoder.frame();
    }

    @Override
    public double timestamp() {
        return timestamps[frameIndex];
    }

    @Override
    public double fractionRead() {
        return (double) frameIndex / archive.frameCount();
    }

    @Override
    public boolean hasTimestampsInSeconds() {
        return false;
    }

    @Override
    public void close() {
        decoder.close();
        archive.close();
    }
}
