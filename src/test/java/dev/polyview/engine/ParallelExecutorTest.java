package dev.polyview.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelExecutorTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void nestedLoopsPreserveOrderAndRespectTheCoreCount(int coreCount) {
        TaskContext context = TaskContext.of(new ParallelExecutor(coreCount));
        AtomicInteger runningOuterCount = new AtomicInteger();
        AtomicInteger maxRunningOuterCount = new AtomicInteger();

        List<List<Integer>> table = context.map(40, row -> {
            maxRunningOuterCount.accumulateAndGet(runningOuterCount.incrementAndGet(), Math::max);
            List<Integer> products = context.map(30, column -> row * column);
            runningOuterCount.decrementAndGet();
            return products;
        });

        assertThat(table).hasSize(40);
        assertThat(table.get(39)).startsWith(0, 39, 78).endsWith(39 * 29);
        assertThat(maxRunningOuterCount.get()).isBetween(1, coreCount);
    }

    @Test
    void exceptionStopsTheLoopAndPropagatesToTheCaller() {
        AtomicInteger startedCount = new AtomicInteger();

        assertThatThrownBy(() -> TaskContext.of(new ParallelExecutor(3)).forEach(100_000, index -> {
                    startedCount.incrementAndGet();
                    throw new BadInputException("index %d", index);
                }))
                .isInstanceOf(BadInputException.class);
        assertThat(startedCount.get()).isBetween(1, 3);
    }
}
