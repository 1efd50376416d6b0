package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SceneCutDetectorTest {
    @Test
    void detectsJumpButNotAccelerationOrDuplicatedFrame() {
        SceneCutDetector detector = new SceneCutDetector(1);

        assertThat(Stream.of(1.0, 1.0, 2.0, 4.0, 0.0, 4.0, 20.0, 4.0).map(detector::detectCut))
                .containsExactly(false, false, false, false, false, false, true, false);
    }
}
