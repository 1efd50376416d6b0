package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.Rect;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CropWindowSmootherTest {
    private final Random random = new Random(1);

    @Test
    void staysFixedWhilePersonSquatsInPlace() {
        List<Rect> windows = computeWindows(seconds -> Rect.fromBottomCenter(
                100 + random.nextGaussian(), 150 + random.nextGaussian(), 30, 85 + 15 * Math.cos(6 * seconds)));

        assertThat(windows).containsOnly(windows.getFirst());
        assertThat(windows.getFirst().width() / windows.getFirst().height()).isCloseTo(0.75, within(1e-9));
    }

    @Test
    void followsWalkingPersonWithoutLag() {
        List<Rect> windows = computeWindows(
                seconds -> Rect.fromBottomCenter(80 * seconds + 2 * random.nextGaussian(), 150, 30, 100));

        IntStream.range(0, windows.size())
                .forEach(frame -> assertThat(windows.get(frame).centerX()).isCloseTo(80 * frame / 25.0, within(1.5)));
    }

    @Test
    void containsLyingPerson() {
        Rect body = new Rect(20, 130, 120, 150);

        Rect window = computeWindows(_ -> body).getFirst();

        assertThat(window.intersect(body).area()).isCloseTo(body.area(), within(1e-6));
        assertThat(window.width()).isGreaterThan(1.5 * window.height());
    }

    private static List<Rect> computeWindows(DoubleFunction<Rect> boxBySeconds) {
        List<CropWindowSmoother.Observation> observations = IntStream.range(0, 100)
                .mapToObj(frame -> {
                    Rect box = boxBySeconds.apply(frame / 25.0);
                    return new CropWindowSmoother.Observation(frame / 25.0, box, box.centerX(), 100);
                })
                .toList();
        CropWindowSmoother smoother = new CropWindowSmoother();
        return observations.stream()
                .map(observation -> smoother.computeNextWindow(observations, observation.seconds()))
                .toList();
    }
}
