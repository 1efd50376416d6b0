package dev.polyview.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.service.errors.SizeLimitException;
import dev.polyview.service.errors.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    /** The headroom is 100 bytes, so reservations of up to 50 are small. */
    private final MemoryBudget budget = new MemoryBudget(1200, Duration.ofMinutes(1));

    @Test
    void admitsSmallRequestsAndJobsWhileTheCapacityIsTaken() {
        try (var _ = budget.reserveForJob(1200, CONTEXT)) {
            CompletableFuture<Void> large =
                    startAndWaitUntilBlocked(() -> budget.reserveForRequest(51).close());
            try (var _ = budget.reserveForJob(50, CONTEXT);
                    var _ = reserveOnOtherThread(50)) {
                assertThat(large).isNotDone();
            }
        }
    }

    @Test
    void requestQueuesBehindAJobThatWaitsOnlyForRequests() {
        List<String> order = Collections.synchronizedList(new ArrayList<>());
        MemoryBudget.Reservation running = reserveOnOtherThread(600);
        CompletableFuture<Void> job = startAndWaitUntilBlocked(() -> {
            try (var _ = budget.reserveForJob(1200, CONTEXT)) {
                order.add("job");
            }
        });
        CompletableFuture<Void> request = startAndWaitUntilBlocked(() -> {
            try (var _ = budget.reserveForRequest(600)) {
                order.add("request");
            }
        });

        running.close();

        CompletableFuture.allOf(job, request).join();
        assertThat(order).containsExactly("job", "request");
    }

    @Test
    void requestOvertakesAJobThatWaitsForAnotherJob() {
        try (var _ = budget.reserveForJob(600, CONTEXT)) {
            CompletableFuture<Void> job = startAndWaitUntilBlocked(
                    () -> budget.reserveForJob(700, CONTEXT).close());

            reserveOnOtherThread(600).close();

            assertThat(job).isNotDone();
        }
    }

    @Test
    void jobOvertakesARequestThatItDoesNotDelay() {
        try (var _ = reserveOnOtherThread(700)) {
            CompletableFuture<Void> request =
                    startAndWaitUntilBlocked(() -> budget.reserveForRequest(700).close());

            CompletableFuture.runAsync(() -> budget.reserveForJob(500, CONTEXT).close())
                    .join();

            assertThat(request).isNotDone();
        }
    }

    @Test
    void moderateJobOvertakesLargeRequests() {
        try (var _ = reserveOnOtherThread(700)) {
            CompletableFuture<Void> request = startAndWaitUntilBlocked(
                    () -> budget.reserveForRequest(1200).close());

            budget.reserveForJob(300, CONTEXT).close();

            assertThat(request).isNotDone();
        }
    }

    @Test
    void rejectsTheRequestThatWouldDeadlock() {
        CompletableFuture<Void> first;
        try (var _ = budget.reserveForRequest(500)) {
            first = startAndWaitUntilBlocked(() -> {
                try (var _ = budget.reserveForRequest(500)) {
                    budget.reserveForRequest(600).close();
                }
            });

            assertThatThrownBy(() -> budget.reserveForRequest(600)).isInstanceOf(UnavailableException.class);
        }
        first.join();
    }

    @Test
    void distinguishesABusyBudgetFromInputThatCanNeverFit() {
        MemoryBudget withoutTimeout = new MemoryBudget(1200, Duration.ZERO);
        CompletableFuture.runAsync(() -> withoutTimeout.reserveForJob(600, CONTEXT))
                .join();

        assertThatThrownBy(() -> withoutTimeout.reserveForRequest(1200)).isInstanceOf(UnavailableException.class);
        assertThatThrownBy(() -> withoutTimeout.reserveForRequest(1201)).isInstanceOf(SizeLimitException.class);
    }

    @Test
    void taskReleasesItsMemoryWhileItWaitsForMore() {
        AtomicInteger attemptCount = new AtomicInteger();
        MemoryBudget.Reservation other = budget.reserveForJob(600, CONTEXT);
        CompletableFuture<Void> task = startAndWaitUntilBlocked(() -> TaskMemory.runForRequest(budget, memory -> {
            attemptCount.incrementAndGet();
            memory.require(600);
            memory.require(700);
            return memory;
        }));

        reserveOnOtherThread(600).close();
        other.close();

        task.join();
        assertThat(attemptCount).hasValue(2);
    }

    @Test
    void outOfMemoryErrorIsFinalOnlyWithTheWholeBudget() {
        AtomicInteger attemptCount = new AtomicInteger();

        assertThatThrownBy(() -> TaskMemory.runForRequest(budget, _ -> {
                    attemptCount.incrementAndGet();
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(SizeLimitException.class);
        assertThat(attemptCount).hasValue(2);
    }

    @Test
    void nativeMemoryIsReservedButCausesNoRejection() {
        ExtractionMemory video = new ExtractionMemory(10, 10, 5000);

        CompletableFuture<Void> other = TaskMemory.runForRequest(budget, memory -> {
            memory.requireAll(List.of(video, video), CONTEXT);
            return startAndWaitUntilBlocked(() -> budget.reserveForRequest(51).close());
        });

        other.join();
    }

    @Test
    void stepDoesNotWaitForMemoryThatItsJobHolds() {
        try (var _ = budget.reserveForJob(1200, CONTEXT)) {
            assertThat(budget.runWithoutQueueing(new ExtractionMemory(100, 100, 100), () -> "done"))
                    .isEqualTo("done");
        }
    }

    @Test
    void streamNeverWaitsAndLeavesHeadroomForSmallRequests() {
        try (var _ = budget.reserveForStream(1200);
                var _ = budget.reserveForStream(50)) {
            assertThatThrownBy(() -> budget.reserveForStream(1)).isInstanceOf(UnavailableException.class);
            try (var _ = budget.reserveForMessage(50)) {
                assertThat(budget.getRequestLimitBytes()).isEqualTo(1200);
            }
        }
    }

    private MemoryBudget.Reservation reserveOnOtherThread(long bytes) {
        return CompletableFuture.supplyAsync(() -> budget.reserveForRequest(bytes), Thread.ofPlatform()::start)
                .join();
    }

    private static CompletableFuture<Void> startAndWaitUntilBlocked(Runnable task) {
        return CompletableFuture.runAsync(task, command -> {
            Thread thread = Thread.ofPlatform().daemon().start(command);
            await().pollInterval(Duration.ofMillis(2)).until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        });
    }
}
