package dev.polyview.service.config;

import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import java.time.Duration;
import java.util.List;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/**
 * The operator's settings. Each is bound to an environment variable: {@code oidc.issuer} to POLYVIEW_OIDC_ISSUER.
 *
 * @param apiKey the initial admin key, or empty to keep one in the data directory
 * @param allowedOrigins the origins that may make cross-origin requests
 * @param requestsPerSecond the default rate limit for each caller, on each instance
 * @param sweepEvery the interval between deletions of unreferenced data
 * @param databaseCapacity the disk space of the database, or null to measure it if the database is embedded
 */
@Validated
@ConfigurationProperties("polyview")
public record PolyviewProperties(
        @DefaultValue("all") Role role,
        @DefaultValue("") String apiKey,
        @DefaultValue Oidc oidc,
        @DefaultValue List<String> allowedOrigins,
        @DefaultValue("5000") @Positive int requestsPerSecond,
        @DefaultValue("1000") @PositiveOrZero int maxQueuedJobs,
        @DefaultValue("1m") @DurationMin(millis = 1) Duration sweepEvery,
        @Nullable DataSize databaseCapacity,
        @DefaultValue @Valid HeapFractions heap,
        @DefaultValue @Valid Streams streams) {

    /** Whether an instance serves the API, runs jobs, or does both. */
    public enum Role {
        ALL,
        API,
        WORKER
    }

    /**
     * The OpenID Connect provider whose tokens are accepted in addition to API keys.
     *
     * @param issuer the provider's URL, or empty to accept API keys only
     * @param audience the value that a token's {@code aud} claim must contain
     */
    public record Oidc(
            @DefaultValue("") String issuer,
            @DefaultValue("polyview") String audience) {}

    /**
     * Fractions of the maximum heap size. The feature cache holds soft references, which the garbage collector clears
     * when memory runs out, so it does not count towards the total.
     *
     * @param jobs the capacity of the {@link MemoryBudget}, which jobs and requests share
     * @param modelFile the size of one model file, whose bytes, entries and matrices are all in memory while it loads
     * @param jsonBodies the total size of the large JSON request bodies that are parsed concurrently
     */
    public record HeapFractions(
            @DefaultValue("0.75") @Positive double jobs,
            @DefaultValue("0.1667") @Positive double modelFile,
            @DefaultValue("0.0625") @Positive double jsonBodies,
            @DefaultValue("0.125") @PositiveOrZero double featureCache) {
        @AssertTrue(message = "the sum of jobs, model-file and json-bodies must be at most 1")
        public boolean isWithinHeap() {
            return jobs + modelFile + jsonBodies <= 1;
        }
    }

    /**
     * The limits of live streams on each instance.
     *
     * @param maxCount the maximum number of started streams
     * @param startTimeout the time from the handshake to the {@code start} message
     * @param idleTimeout the time for which a client may send no message, or block the server's output
     */
    public record Streams(
            @DefaultValue("500") @Positive int maxCount,
            @DefaultValue("10s") @DurationMin(millis = 1) Duration startTimeout,
            @DefaultValue("60s") @DurationMin(millis = 1) Duration idleTimeout) {}

    public boolean runsJobs() {
        return role != Role.API;
    }

    /** Omits the API key, so that it cannot reach a log. */
    @Override
    public String toString() {
        return "PolyviewProperties[role=" + role + "]";
    }
}
