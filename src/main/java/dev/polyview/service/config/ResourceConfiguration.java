package dev.polyview.service.config;

import dev.polyview.engine.ParallelExecutor;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Divides the cores and the heap of this instance between requests and jobs. The constants are bean qualifiers. */
@Configuration(proxyBeanMethods = false)
public class ResourceConfiguration {
    /** Qualifies the {@link RequestExecutor} for predictions. */
    public static final String PREDICTIONS = "predictionExecutor";

    /** Qualifies the {@link RequestExecutor} for uploads, previews and playback, which thus never queue with predictions. */
    public static final String DECODING = "decodingExecutor";

    static final int CORE_COUNT = Runtime.getRuntime().availableProcessors();
    private static final int MAX_CONCURRENT_REQUESTS = 4 * CORE_COUNT;
    private static final Duration MEMORY_TIMEOUT = Duration.ofSeconds(30);

    private static final long HEAP_MEGABYTES = Runtime.getRuntime().maxMemory() >> 20;

    /**
     * A request body is read on a blocking thread, so there must be far more threads than slow clients. Each request in
     * progress has about 120 kB of buffers on the heap. The upper limit is Tomcat's connection count.
     */
    public static final int MAX_REQUEST_THREADS = Math.clamp(2 * HEAP_MEGABYTES, 200, 8192);

    /** A long poll holds a connection and its buffers, but no thread. */
    public static final int MAX_LONG_POLLS = MAX_REQUEST_THREADS / 2;

    private final ParallelExecutor requestParallelExecutor = new ParallelExecutor(CORE_COUNT);

    @Bean(PREDICTIONS)
    RequestExecutor predictionExecutor(MemoryBudget budget) {
        return new RequestExecutor(requestParallelExecutor, budget, MAX_CONCURRENT_REQUESTS);
    }

    @Bean(DECODING)
    RequestExecutor decodingExecutor(MemoryBudget budget) {
        return new RequestExecutor(requestParallelExecutor, budget, MAX_CONCURRENT_REQUESTS);
    }

    @Bean
    JobExecutor jobExecutor(@Qualifier(PREDICTIONS) RequestExecutor predictionExecutor) {
        return new JobExecutor(CORE_COUNT, predictionExecutor);
    }

    @Bean
    MemoryBudget memoryBudget(HeapLimits heapLimits) {
        return new MemoryBudget(heapLimits.jobBytes(), MEMORY_TIMEOUT);
    }

    @Bean
    HeapLimits heapLimits(PolyviewProperties properties) {
        return HeapLimits.of(properties.heap(), Runtime.getRuntime().maxMemory());
    }
}
