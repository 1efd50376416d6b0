package dev.polyview.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.FrameSize;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ActorAnimationTest {
    @ParameterizedTest
    @EnumSource
    void preservesCapsuleLengthsInEveryFrame(Action action) {
        ActorAnimation animation = ActorAnimation.of(new SyntheticSequence(1, action, 1));
        double[] expectedLengths =
                computeCapsuleLengths(animation.computeBody(0).capsules());
        streamBodies(animation)
                .forEach(
                        body -> assertThat(computeCapsuleLengths(body)).containsExactly(expectedLengths, within(1e-9)));
    }

    @ParameterizedTest
    @EnumSource(names = "JUMPING_JACK", mode = EnumSource.Mode.EXCLUDE)
    void keepsLowestShoeAtFloorLevel(Action action) {
        createAnimations(action)
                .flatMap(ActorAnimationTest::streamBodies)
                .forEach(body -> assertThat(computeSoleHeight(body)).isCloseTo(0, within(1e-9)));
    }

    @Test
    void jumpingJackRisesAboveFloorAndEndsAtFloorLevel() {
        List<Double> heights = streamBodies(ActorAnimation.of(new SyntheticSequence(1, Action.JUMPING_JACK, 1)))
                .map(ActorAnimationTest::computeSoleHeight)
                .toList();
        assertThat(heights).allMatch(height -> height > -1e-9).anyMatch(height -> height > 0.05);
        assertThat(heights.getLast()).isCloseTo(0, within(1e-9));
    }

    @ParameterizedTest
    @EnumSource
    void projectsBodyWithinImageBoundsOfEveryCamera(Action action) {
        List<Capsule> capsules = createAnimations(action)
                .flatMap(ActorAnimationTest::streamBodies)
                .flatMap(List::stream)
                .toList();
        for (Framing framing : List.of(Framing.FULL_FRAME, Framing.TIGHT_CROP)) {
            for (CameraPosition position : CameraPosition.values()) {
                assertThat(capsules.stream().map(position.createCamera(framing)::project))
                        .as("%s, %s", position, framing)
                        .allMatch(capsule -> isInsideImage(capsule.start(), capsule.startRadius(), framing.size())
                                && isInsideImage(capsule.end(), capsule.endRadius(), framing.size()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void hasBetween40And75Frames(Action action) {
        assertThat(createAnimations(action).map(ActorAnimation::frameCount))
                .allMatch(frameCount -> frameCount >= 40 && frameCount <= 75);
    }

    private static Stream<ActorAnimation> createAnimations(Action action) {
        return IntStream.rangeClosed(1, 20)
                .mapToObj(actor -> ActorAnimation.of(new SyntheticSequence(actor, action, 1)));
    }

    private static Stream<List<Capsule>> streamBodies(ActorAnimation animation) {
        return IntStream.range(0, animation.frameCount())
                .mapToObj(animation::computeBody)
                .map(BodyGeometry::capsules);
    }

    private static double[] computeCapsuleLengths(List<Capsule> body) {
        return body.stream()
                .mapToDouble(capsule -> capsule.end().minus(capsule.start()).length())
                .toArray();
    }

    private static double computeSoleHeight(List<Capsule> body) {
        return body.stream()
                .filter(capsule -> capsule.color().equals(BodyColors.SHOES))
                .mapToDouble(Capsule::minY)
                .min()
                .orElseThrow();
    }

    private static boolean isInsideImage(Vector3 center, double radius, FrameSize size) {
        return Math.abs(center.x() - size.width() / 2.0) + radius < size.width() / 2.0
                && Math.abs(center.y() - size.height() / 2.0) + radius < size.height() / 2.0;
    }
}
