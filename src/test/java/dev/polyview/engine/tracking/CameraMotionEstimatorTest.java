package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.demo.CameraMotion;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.Point;
import dev.polyview.testsupport.SceneImages;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CameraMotionEstimatorTest {
    private final SyntheticScene scene =
            new SyntheticScene(SceneImages.SIZE).withSubject(SceneActor.createWalking(1, 20, -1, 1));

    @ParameterizedTest
    @CsvSource({"0.4, -0.3, 1, 0", "12, -9, 1, 0", "0, 0, 1.03, 0", "-5, 3, 0.98, 10"})
    void recoversShiftAndZoomBehindWalkingPerson(double offsetX, double offsetY, double scale, int brightnessChange) {
        scene.withCameraMotion(
                frameIndex -> frameIndex == 10 ? CameraMotion.NONE : new CameraMotion(offsetX, offsetY, scale));

        CameraTransform transform = CameraMotionEstimator.align(
                        createPyramid(10, 0), createPyramid(11, brightnessChange), scene.computeSubjectBox(10))
                .transform();

        assertThat(transform.scale()).isCloseTo(scale, within(0.003));
        assertThat(transform.apply(new Point(120, 90)).distanceTo(new Point(120 + offsetX, 90 + offsetY)))
                .isLessThan(0.2);
    }

    @Test
    void findsNoMotionOfFixedCameraEvenWithoutSubjectBox() {
        assertThat(CameraMotionEstimator.align(createPyramid(10, 0), createPyramid(11, 5), null)
                        .transform())
                .isEqualTo(CameraTransform.IDENTITY);
    }

    @Test
    void movingRegionIsWalkingPersonDespiteShake() {
        scene.withCameraMotion(CameraMotion.createShake(4));
        ImagePyramid previous = createPyramid(10, 0);
        ImagePyramid current = createPyramid(11, 0);

        Rect region = MovingRegionDetector.findMovingRegion(
                        previous,
                        current,
                        CameraMotionEstimator.align(previous, current, null).transform())
                .orElseThrow();

        assertThat(region.intersectionOverUnion(scene.computeSubjectBox(11))).isGreaterThan(0.5);
    }

    private ImagePyramid createPyramid(int frameIndex, int brightnessChange) {
        byte[] gray = SceneImages.render(scene, frameIndex).planes().getFirst();
        for (int pixel = 0; pixel < gray.length; pixel++) {
            gray[pixel] = (byte) Math.min(255, (gray[pixel] & 0xff) + brightnessChange);
        }
        IntegralImage image = new IntegralImage(scene.getSize());
        image.setImage(gray);
        return ImagePyramid.of(image, scene.getSize());
    }
}
