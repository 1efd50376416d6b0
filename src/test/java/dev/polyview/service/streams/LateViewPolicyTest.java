package dev.polyview.service.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LateViewPolicyTest {
    private static final long WAIT_NANOS = Duration.ofMillis(600).toNanos();
    private static final Set<String> LATE_CAMERA = Set.of("camera");

    private final LateViewPolicy policy = new LateViewPolicy();

    @Test
    void suspendsAViewOneSecondAfterItBecameLate() {
        assertThat(policy.selectViewsToSuspend("wrist", 10 * WAIT_NANOS, LATE_CAMERA))
                .isEmpty();
        assertThat(policy.selectViewsToSuspend("wrist", WAIT_NANOS, LATE_CAMERA))
                .isEmpty();
        assertThat(policy.selectViewsToSuspend("wrist", WAIT_NANOS, LATE_CAMERA))
                .containsExactly("camera");
    }

    @Test
    void waitsForAViewThatIsCatchingUpAndThenRestartsItsTimeout() {
        policy.selectViewsToSuspend("wrist", 0, LATE_CAMERA);

        assertThat(policy.selectViewsToSuspend("camera", 10 * WAIT_NANOS, LATE_CAMERA))
                .isEmpty();
        assertThat(policy.selectViewsToSuspend("camera", WAIT_NANOS, Set.of())).isEmpty();
        assertThat(policy.selectViewsToSuspend("wrist", WAIT_NANOS, LATE_CAMERA))
                .isEmpty();
        assertThat(policy.selectViewsToSuspend("wrist", WAIT_NANOS, LATE_CAMERA))
                .isEmpty();
    }
}
