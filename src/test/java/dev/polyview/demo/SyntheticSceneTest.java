package dev.polyview.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.awt.geom.Point2D;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks the ground truth of a scene against its pixels. */
class SyntheticSceneTest {
    private static final FrameSize SIZE = new FrameSize(160, 120);

    @Test
    void subjectBoxAndJointsMatchRenderedPixelsUnderCameraMotion() {
        for (SceneActor actor : List.of(
                SceneActor.createStanding(1), SceneActor.createLying(2), SceneActor.createWalking(4, 50, -1, 1))) {
            SyntheticScene scene = createSceneWithCameraMotion().withSubject(actor);
            byte[] frame = scene.renderFrame(10);
            byte[] background = createSceneWithCameraMotion().renderFrame(10);
            List<Rect> changedPixels = IntStream.range(0, SIZE.pixelCount())
                    .filter(i -> !Arrays.equals(frame, 3 * i, 3 * i + 3, background, 3 * i, 3 * i + 3))
                    .mapToObj(i -> Rect.fromBottomCenter(i % SIZE.width() + 0.5, i / SIZE.width() + 1, 1, 1))
                    .toList();

            assertThat(changedPixels.stream()
                            .reduce(Rect::union)
                            .orElseThrow()
                            .intersectionOverUnion(scene.computeSubjectBox(10)))
                    .isGreaterThan(0.88);
            for (Joint joint : Joint.values()) {
                Point2D position = scene.computeJointPosition(10, joint);
                assertThat(changedPixels)
                        .as(joint.name())
                        .anyMatch(pixel -> pixel.contains((int) position.getX(), (int) position.getY()));
            }
        }
    }

    @Test
    void cameraMotionScalesAboutFrameCenterAndThenTranslates() {
        SceneActor actor = SceneActor.createStanding(1);
        Point2D original = new SyntheticScene(SIZE).withSubject(actor).computeJointPosition(10, Joint.LEFT_ANKLE);
        SyntheticScene scene = createSceneWithCameraMotion().withSubject(actor);
        CameraMotion motion = scene.computeCameraMotion(10);

        assertThat(motion.offsetX()).isCloseTo(10, within(3.0)).isNotEqualTo(10);
        assertThat(motion.scale()).isCloseTo(Math.pow(1.01, 10), within(1e-9));
        assertThat(scene.computeJointPosition(10, Joint.LEFT_ANKLE)
                        .distance(
                                80 + motion.scale() * (original.getX() - 80) + motion.offsetX(),
                                60 + motion.scale() * (original.getY() - 60) + motion.offsetY()))
                .isLessThan(1e-9);
    }

    @Test
    void cameraOffsetTranslatesBackground() {
        SyntheticScene scene = new SyntheticScene(SIZE).withCameraMotion(CameraMotion.createPan(7));
        byte[] first = scene.renderFrame(0);
        byte[] second = scene.renderFrame(1);

        assertThat(IntStream.range(0, first.length)
                        .filter(i -> i / 3 % SIZE.width() < SIZE.width() - 7)
                        .map(i -> Math.abs(Byte.toUnsignedInt(first[i]) - Byte.toUnsignedInt(second[i + 3 * 7])))
                        .max()
                        .orElseThrow())
                .as("maximum difference, of which sensor noise explains 4 levels")
                .isLessThanOrEqualTo(4);
    }

    @Test
    void walkingSubjectIsInvisibleBehindPillarAndOutsideFrame() {
        SyntheticScene scene =
                new SyntheticScene(SIZE).withPillar(1, 1.2).withSubject(SceneActor.createWalking(1, 30, 0, 3, 0));
        SyntheticScene emptyScene = new SyntheticScene(SIZE).withPillar(1, 1.2);

        assertThat(IntStream.of(0, 10, 30, 50, 60)
                        .filter(index -> Arrays.equals(scene.renderFrame(index), emptyScene.renderFrame(index))))
                .containsExactly(10, 30, 50);
    }

    private static SyntheticScene createSceneWithCameraMotion() {
        return new SyntheticScene(SIZE)
                .withCameraMotion(CameraMotion.createShake(3))
                .withCameraMotion(CameraMotion.createPan(1))
                .withCameraMotion(CameraMotion.createZoom(1.01));
    }
}
