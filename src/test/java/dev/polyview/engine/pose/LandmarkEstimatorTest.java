package dev.polyview.engine.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.tracking.PixelBox;
import dev.polyview.testsupport.SceneImages;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LandmarkEstimatorTest {
    private static final SquareRegion WHOLE_FRAME = SquareRegion.around(Rect.of(SceneImages.SIZE));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsJointsAndSilhouetteOfStandingAndLyingPerson(boolean isLying) {
        SyntheticScene scene = new SyntheticScene(SceneImages.SIZE)
                .withSubject(
                        isLying
                                ? SceneActor.createLying(2)
                                : SceneActor.createStanding(2).translate(0.8, 0));
        ColorImage image = SceneImages.render(scene, 0);

        BodyPose pose = LandmarkEstimator.estimatePose(
                        image, PersonDetector.detectPeople(image, WHOLE_FRAME).getFirst(), 0.5)
                .orElseThrow();
        PixelBox pixels = PixelBox.fromMask(LandmarkEstimator.segmentPerson(image, pose), image.size())
                .orElseThrow();

        assertThat(SceneImages.computeJointError(pose, scene, 0)).isLessThan(0.05);
        assertThat(pose.computeBoundingBox().intersectionOverUnion(scene.computeSubjectBox(0)))
                .isGreaterThan(0.7);
        assertThat(Rect.of(pixels.size())
                        .translate(pixels.left(), pixels.top())
                        .intersectionOverUnion(scene.computeSubjectBox(0)))
                .isGreaterThan(0.8);
    }

    @Test
    void findsNobodyInEmptyRoom() {
        assertThat(LandmarkEstimator.estimatePose(
                        SceneImages.render(new SyntheticScene(SceneImages.SIZE), 0), WHOLE_FRAME, 0.5))
                .isEmpty();
    }

    @Test
    void detectorProposesEachOfTwoPeople() {
        SyntheticScene scene = new SyntheticScene(SceneImages.SIZE)
                .withSubject(SceneActor.createStanding(1).translate(-1, 0))
                .withSubject(SceneActor.createStanding(2).translate(1, 0));

        assertThat(PersonDetector.detectPeople(SceneImages.render(scene, 0), WHOLE_FRAME))
                .map(region -> region.center().x() < 120)
                .contains(true, false);
    }

    @Test
    void samplesRotatedRegionAsRgb() {
        FrameSize size = new FrameSize(40, 40);
        List<byte[]> planes =
                Stream.generate(() -> new byte[size.pixelCount()]).limit(3).toList();
        IntStream.range(0, size.pixelCount())
                .forEach(pixel -> planes.getFirst()[pixel] = (byte) (60 + 2 * (pixel % 40)));
        Arrays.fill(planes.get(1), (byte) 128);
        Arrays.fill(planes.get(2), (byte) 138);
        float[] rgb = new float[3 * 2 * 2];

        // The region's top is the frame's right, so its two rows are at x = 25 and x = 15.
        new ColorImage(size, planes).sampleRgb(new SquareRegion(new Point(20, 20), 20, Math.PI / 2), 2, 0, rgb);

        assertThat(255 * rgb[0]).isCloseTo(109 + 14.02f, within(0.01f));
        assertThat(255 * rgb[5]).isCloseTo(109, within(0.01f));
        assertThat(255 * rgb[7]).isCloseTo(89 - 7.14f, within(0.01f));
    }
}
