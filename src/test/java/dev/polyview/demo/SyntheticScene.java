package dev.polyview.demo;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.io.video.VideoWriter;
import java.awt.geom.Point2D;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Renders a room with people, occluders and camera motion, and gives the ground truth for tracker tests. Each frame
 * depends only on its index. At the origin, the frame covers 3 metres vertically, so a 4:3 frame shows x from -2 to 2
 * metres. The {@code with} methods modify this scene and return it. Not thread-safe.
 */
public final class SyntheticScene {
    public static final int FRAME_RATE = ActorAnimation.FRAME_RATE;

    private static final double BYSTANDER_DISTANCE_METERS = 2.4;
    private static final double PILLAR_Z_METERS = 1;

    private final PinholeCamera staticCamera;
    private final List<IntFunction<List<Capsule>>> objects = new ArrayList<>();
    private IntFunction<CameraMotion> cameraMotion = _ -> CameraMotion.NONE;
    private @Nullable SceneActor subject;

    /** The renderer of the previous frame, whose background is reused while the camera does not move. */
    private @Nullable CameraRenderer renderer;

    /** Creates an empty room with a static camera. */
    public SyntheticScene(FrameSize size) {
        staticCamera = CameraPosition.FRONT.createCamera(new Framing(size, Framing.FULL_FRAME.fieldHeightMeters()));
    }

    /** Adds the person whom the ground truth describes. */
    public SyntheticScene withSubject(SceneActor actor) {
        subject = actor;
        objects.add(frameIndex -> actor.computeBody(frameIndex).capsules());
        return this;
    }

    /** Adds a person behind the subject, whose size and x position in the image are scaled by about 2/3. */
    public SyntheticScene withBystander(SceneActor actor) {
        SceneActor bystander = actor.translate(0, BYSTANDER_DISTANCE_METERS);
        objects.add(frameIndex -> bystander.computeBody(frameIndex).capsules());
        return this;
    }

    /** Adds a pillar in front of the subject. It occludes {@code widthMeters} of the x axis around {@code xMeters}. */
    public SyntheticScene withPillar(double xMeters, double widthMeters) {
        double perspectiveScale = 1 - PILLAR_Z_METERS / staticCamera.position().z();
        double x = xMeters * perspectiveScale;
        double radius = widthMeters / 2 * perspectiveScale;
        Capsule pillar = new Capsule(
                new Vector3(x, 0, PILLAR_Z_METERS),
                new Vector3(x, 4, PILLAR_Z_METERS),
                radius,
                radius,
                RgbColor.of(0x9aa0a4));
        objects.add(_ -> List.of(pillar));
        return this;
    }

    /** Combines {@code motionByFrame} with the camera motion so far. */
    public SyntheticScene withCameraMotion(IntFunction<CameraMotion> motionByFrame) {
        IntFunction<CameraMotion> previous = cameraMotion;
        cameraMotion = frameIndex -> previous.apply(frameIndex).combineWith(motionByFrame.apply(frameIndex));
        return this;
    }

    public FrameSize getSize() {
        return staticCamera.size();
    }

    /** Returns a packed RGB image. */
    public byte[] renderFrame(int frameIndex) {
        PinholeCamera camera = computeCamera(frameIndex);
        if (renderer == null || !renderer.camera().equals(camera)) {
            renderer = new CameraRenderer(camera, CameraPosition.FRONT.createBackgroundRenderer());
        }
        return renderer.renderFrame(
                objects.stream()
                        .flatMap(object -> object.apply(frameIndex).stream())
                        .toList(),
                new SeededRandom("frame-" + frameIndex));
    }

    /** Writes the first {@code frameCount} frames as an MP4 file, and returns {@code file}. */
    public Path renderVideo(int frameCount, Path file) {
        try (VideoWriter video = new VideoWriter(
                file, getSize().width(), getSize().height(), FRAME_RATE, VideoWriter.Profile.RGB_HIGH_BITRATE)) {
            for (int frameIndex = 0; frameIndex < frameCount; frameIndex++) {
                video.write(renderFrame(frameIndex));
            }
        }
        return file;
    }

    /** Returns the subject's bounding box in pixels, including parts that are occluded or outside the frame. */
    public Rect computeSubjectBox(int frameIndex) {
        return computeSubjectBody(frameIndex).capsules().stream()
                .map(computeCamera(frameIndex)::project)
                .flatMap(capsule -> Stream.of(
                        computeCircleBounds(capsule.start(), capsule.startRadius()),
                        computeCircleBounds(capsule.end(), capsule.endRadius())))
                .reduce(Rect::union)
                .orElseThrow();
    }

    /** Returns the position of the subject's {@code joint} in pixels, even if it is occluded or outside the frame. */
    public Point2D computeJointPosition(int frameIndex, Joint joint) {
        Vector3 point = computeCamera(frameIndex)
                .project(computeSubjectBody(frameIndex).joints().get(joint));
        return new Point2D.Double(point.x(), point.y());
    }

    public CameraMotion computeCameraMotion(int frameIndex) {
        return cameraMotion.apply(frameIndex);
    }

    private PinholeCamera computeCamera(int frameIndex) {
        return computeCameraMotion(frameIndex).applyTo(staticCamera);
    }

    private BodyGeometry computeSubjectBody(int frameIndex) {
        if (subject == null) {
            throw new IllegalStateException("the scene has no subject: call withSubject first");
        }
        return subject.computeBody(frameIndex);
    }

    private static Rect computeCircleBounds(Vector3 center, double radius) {
        return new Rect(center.x(), center.y(), center.x(), center.y()).expand(radius, radius);
    }
}
