package dev.polyview.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class JobExecutorTest {
    @Test
    void jobThreadPausesDuringAPredictionButIsNotStarved() throws InterruptedException {
        RequestExecutor predictionExecutor =
                new RequestExecutor(new ParallelExecutor(1), new MemoryBudget(1 << 20, Duration.ZERO), 1);
        AtomicInteger reportCount = new AtomicInteger();
        TaskContext jobContext =
                new JobExecutor(1, predictionExecutor).createContext(_ -> reportCount.incrementAndGet());
        AtomicBoolean stopped = new AtomicBoolean();
        Thread jobThread = Thread.ofPlatform().daemon().start(() -> {
            while (!stopped.get()) {
                jobContext.reportProgress(0);
            }
        });

        try {
            predictionExecutor.execute((_, _) -> {
                await().pollInterval(Duration.ofMillis(5))
                        .until(() -> jobThread.getState() == Thread.State.TIMED_WAITING);
                int countWhenPaused = reportCount.get();
                await().untilAsserted(() -> assertThat(reportCount.get()).isGreaterThan(countWhenPaused));
                return null;
            });
        } finally {
            stopped.set(true);
            jobThread.join();
        }
    }
}
