package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Point;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Renders up to eight evenly spaced frames as one PNG image, with the skeleton, the bounding box and the crop window. */
public final class PreviewMontage {
    private static final int MAX_COLUMN_COUNT = 4;
    private static final int MAX_TILE_COUNT = 8;
    private static final int MIN_TILE_SIDE_PIXELS = 240;
    private static final int SKELETON_RGB = 0x22d3ee;
    private static final int BOUNDING_BOX_RGB = 0x22c55e;
    private static final int CROP_WINDOW_RGB = 0xf59e0b;

    private final List<TrackedFrame> sampledFrames = new ArrayList<>();
    private int frameCount;
    private int samplingStride = 1;

    /**
     * Adds the next frame. When the buffer is full, every second frame is dropped and the sampling stride is doubled, so
     * the video's length need not be known in advance.
     */
    public void addFrame(TrackedFrame trackedFrame) {
        if (frameCount++ % samplingStride == 0) {
            sampledFrames.add(trackedFrame);
        }
        if (sampledFrames.size() == 4 * MAX_TILE_COUNT) {
            // Each removal shifts the later frames down, so this removes the frames at odd indices.
            IntStream.range(1, 2 * MAX_TILE_COUNT + 1).forEach(sampledFrames::remove);
            samplingStride *= 2;
        }
    }

    public byte[] encodePng() {
        FrameSize size = sampledFrames.getFirst().image().size();
        FrameSize tileSize =
                size.scaleToLongerSide(Math.max(MIN_TILE_SIDE_PIXELS, Math.max(size.width(), size.height())));
        int tileCount = Math.min(MAX_TILE_COUNT, sampledFrames.size());
        BufferedImage montage = new BufferedImage(
                Math.min(MAX_COLUMN_COUNT, tileCount) * tileSize.width(),
                Math.ceilDiv(tileCount, MAX_COLUMN_COUNT) * tileSize.height(),
                BufferedImage.TYPE_INT_RGB);
        for (int tileIndex = 0; tileIndex < tileCount; tileIndex++) {
            drawFrame(
                    sampledFrames.get(Indices.computeBinCenter(tileIndex, tileCount, sampledFrames.size())),
                    montage.getSubimage(
                            tileIndex % MAX_COLUMN_COUNT * tileSize.width(),
                            tileIndex / MAX_COLUMN_COUNT * tileSize.height(),
                            tileSize.width(),
                            tileSize.height()));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ImageIO.write(montage, "png", bytes);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        return bytes.toByteArray();
    }

    private static void drawFrame(TrackedFrame frame, BufferedImage tile) {
        double scale = (double) tile.getWidth() / frame.image().size().width();
        for (int y = 0; y < tile.getHeight(); y++) {
            for (int x = 0; x < tile.getWidth(); x++) {
                tile.setRGB(
                        x, y, 0x010101 * frame.image().getLevel(0, new Point((x + 0.5) / scale, (y + 0.5) / scale)));
            }
        }
        Graphics2D graphics = tile.createGraphics();
        graphics.scale(scale, scale);
        graphics.setStroke(new BasicStroke((float) (2 / scale)));
        drawOutline(graphics, frame.cropWindow(), CROP_WINDOW_RGB);
        if (frame.subject() != null) {
            drawOutline(graphics, frame.subject().boundingBox(), BOUNDING_BOX_RGB);
        }
        BodyPose pose = frame.pose();
        if (pose != null) {
            graphics.setColor(new Color(SKELETON_RGB));
            for (Landmark.Bone bone : Landmark.BONES) {
                graphics.draw(new Line2D.Double(
                        pose.get(bone.start()).x(),
                        pose.get(bone.start()).y(),
                        pose.get(bone.end()).x(),
                        pose.get(bone.end()).y()));
            }
        }
        graphics.dispose();
    }

    private static void drawOutline(Graphics2D graphics, Rect rect, int rgb) {
        graphics.setColor(new Color(rgb));
        graphics.draw(new Rectangle2D.Double(rect.left(), rect.top(), rect.width(), rect.height()));
    }
}
