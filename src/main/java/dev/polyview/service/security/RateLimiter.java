package dev.polyview.service.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.service.errors.OverloadException;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Applies a token-bucket rate limit to each caller, on this instance. */
@Component
class RateLimiter {
    private final Cache<Caller, Bucket> buckets =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build();

    /** Throws {@link OverloadException} if the request exceeds the caller's limit. */
    void countRequest(Caller caller) {
        if (!buckets.get(caller, RateLimiter::createBucket).tryConsume(1)) {
            throw new OverloadException(
                    "the key exceeds its rate limit of %d requests per second", caller.requestsPerSecond());
        }
    }

    private static Bucket createBucket(Caller caller) {
        int rate = caller.requestsPerSecond();
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(rate).refillGreedy(rate, Duration.ofSeconds(1)))
                .build();
    }
}
