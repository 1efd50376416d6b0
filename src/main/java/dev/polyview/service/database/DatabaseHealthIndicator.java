package dev.polyview.service.database;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.health.DataSourceHealthIndicator;
import org.springframework.stereotype.Component;

/** Replaces Spring's indicator by its bean name, because that waits as long for a connection as a request does. */
@Component("dbHealthIndicator")
class DatabaseHealthIndicator implements HealthIndicator {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final HealthIndicator delegate;

    /** Concurrent probes share one check, so that they cannot pile up in the connection pool. */
    private @Nullable CompletableFuture<@Nullable Health> check;

    DatabaseHealthIndicator(DataSource dataSource) {
        delegate = new DataSourceHealthIndicator(dataSource);
    }

    @Override
    public @Nullable Health health() {
        return startCheck()
                .copy()
                .completeOnTimeout(Health.down().build(), TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    private synchronized CompletableFuture<@Nullable Health> startCheck() {
        if (check == null || check.isDone()) {
            check = CompletableFuture.<@Nullable Health>supplyAsync(
                    delegate::health, Thread.ofPlatform().daemon()::start);
        }
        return check;
    }
}
