package dev.polyview.testsupport;

import dev.polyview.demo.Joint;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Point;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Converts a rendered scene to images without a video codec. */
public final class SceneImages {
    public static final FrameSize SIZE = new FrameSize(240, 180);

    private SceneImages() {}

    public static ColorImage render(SyntheticScene scene, int frameIndex) {
        byte[] rgb = scene.renderFrame(frameIndex);
        List<byte[]> planes =
                Stream.generate(() -> new byte[rgb.length / 3]).limit(3).toList();
        for (int pixel = 0; pixel < rgb.length / 3; pixel++) {
            int red = rgb[3 * pixel] & 0xff;
            int blue = rgb[3 * pixel + 2] & 0xff;
            double luma = 0.299 * red + 0.587 * (rgb[3 * pixel + 1] & 0xff) + 0.114 * blue;
            planes.get(0)[pixel] = (byte) Math.round(luma);
            planes.get(1)[pixel] = (byte) Math.round(128 + 0.564 * (blue - luma));
            planes.get(2)[pixel] = (byte) Math.round(128 + 0.713 * (red - luma));
        }
        return new ColorImage(scene.getSize(), planes);
    }

    public static byte[] encodeJpeg(SyntheticScene scene, int frameIndex) {
        FrameSize size = scene.getSize();
        BufferedImage image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_3BYTE_BGR);
        image.getRaster().setDataElements(0, 0, size.width(), size.height(), scene.renderFrame(frameIndex));
        return encodeImage(image, "jpg");
    }

    public static byte[] encodeImage(BufferedImage image, String format) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ImageIO.write(image, format, bytes);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        return bytes.toByteArray();
    }

    /** Returns the mean distance from the pose to the subject's true joints, as a fraction of the body's length. */
    public static double computeJointError(BodyPose pose, SyntheticScene scene, int frameIndex) {
        Rect box = scene.computeSubjectBox(frameIndex);
        return Arrays.stream(Joint.values())
                        .mapToDouble(joint -> {
                            Point point = pose.get(Landmark.valueOf(joint.name()));
                            return scene.computeJointPosition(frameIndex, joint).distance(point.x(), point.y());
                        })
                        .average()
                        .orElseThrow()
                / Math.max(box.width(), box.height());
    }
}
