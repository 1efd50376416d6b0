package dev.polyview.service.security;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.springframework.util.StringUtils;

/** Logs warnings that any client can cause and whose text it may influence, with a bounded rate and length. */
final class RateLimitedLog {
    private static final int WARNINGS_PER_MINUTE = 10;
    private static final int MAX_MESSAGE_LENGTH = 500;

    private final Logger logger;
    private final Bucket bucket;
    private final AtomicLong suppressedCount = new AtomicLong();

    RateLimitedLog(Logger logger, TimeMeter clock) {
        this.logger = logger;
        bucket = Bucket.builder()
                .withCustomTimePrecision(clock)
                .addLimit(limit ->
                        limit.capacity(WARNINGS_PER_MINUTE).refillGreedy(WARNINGS_PER_MINUTE, Duration.ofMinutes(1)))
                .build();
    }

    void warn(String message) {
        if (!bucket.tryConsume(1)) {
            suppressedCount.incrementAndGet();
            return;
        }
        long count = suppressedCount.getAndSet(0);
        logger.warn(
                "{}{}",
                StringUtils.truncate(message, MAX_MESSAGE_LENGTH).replaceAll("\\p{Cc}", " "),
                count == 0 ? "" : " Similar warnings suppressed: " + count + ".");
    }
}
