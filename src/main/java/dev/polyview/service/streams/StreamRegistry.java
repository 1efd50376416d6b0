package dev.polyview.service.streams;

import dev.polyview.service.config.VitalThreadMonitor;
import dev.polyview.service.errors.OverloadException;
import dev.polyview.service.errors.ServiceException;
import dev.polyview.service.errors.UnavailableException;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tracks this instance's connections, and closes them on a timeout, on the loss of their grant, and at shutdown. */
@Component
class StreamRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(StreamRegistry.class);
    private static final Duration TIMEOUT_CHECK_INTERVAL = Duration.ofMillis(250);
    private static final Duration GRANT_CHECK_INTERVAL = Duration.ofSeconds(1);

    /** The time that all clients have to receive their error at shutdown. */
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(2);

    private final StreamService service;
    private final Map<StreamConnection, Thread> writersByConnection = new ConcurrentHashMap<>();
    private final ScheduledExecutorService executor;
    private volatile boolean stopping;

    StreamRegistry(StreamService service, VitalThreadMonitor monitor) {
        this.service = service;
        // Each check has a thread, because an unavailable database blocks that of the grants.
        executor = monitor.createExecutor("streams", 2);
        scheduleCheck(
                () -> writersByConnection.keySet().forEach(StreamConnection::checkTimeouts), TIMEOUT_CHECK_INTERVAL);
        scheduleCheck(this::verifyGrants, GRANT_CHECK_INTERVAL);
    }

    /** Connections with and without a token are counted separately, so that anonymous clients cannot exclude the others. */
    void requireCapacity(Handshake handshake) {
        long pendingCount = writersByConnection.keySet().stream()
                .filter(connection -> connection.findGrant() == null
                        && connection.getHandshake().isAnonymous() == handshake.isAnonymous())
                .count();
        if (pendingCount >= service.getLimits().maxCount()) {
            throw new OverloadException(
                    "this instance has its maximum of %d connections that have not sent start; retry later",
                    service.getLimits().maxCount());
        }
    }

    /** Runs {@code writer} on a new thread, and tracks the connection until it returns. */
    void register(StreamConnection connection, Runnable writer) {
        Thread thread = Thread.ofVirtual().name("stream-writer").unstarted(() -> {
            try {
                writer.run();
            } finally {
                writersByConnection.remove(connection);
            }
        });
        writersByConnection.put(connection, thread);
        thread.start();
        if (stopping) {
            closeForShutdown(connection);
        }
    }

    @EventListener(ContextClosedEvent.class)
    void closeConnections() throws InterruptedException {
        stopping = true;
        writersByConnection.keySet().forEach(StreamRegistry::closeForShutdown);
        long deadlineNanos = System.nanoTime() + SHUTDOWN_TIMEOUT.toNanos();
        for (Thread writer : writersByConnection.values()) {
            TimeUnit.NANOSECONDS.timedJoin(writer, deadlineNanos - System.nanoTime());
            writer.interrupt();
        }
    }

    @PreDestroy
    void stopExecutor() {
        executor.shutdownNow();
    }

    private static void closeForShutdown(StreamConnection connection) {
        connection.closeWithError(new UnavailableException("this instance is shutting down; reconnect"));
    }

    private void scheduleCheck(Runnable check, Duration interval) {
        var _ = executor.scheduleWithFixedDelay(
                () -> {
                    try {
                        check.run();
                    } catch (OutOfMemoryError _) {
                        // The next check repeats this one.
                    }
                },
                interval.toNanos(),
                interval.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private void verifyGrants() {
        Map<StreamGrant, List<StreamConnection>> connectionsByGrant = new HashMap<>();
        for (StreamConnection connection : writersByConnection.keySet()) {
            StreamGrant grant = connection.findGrant();
            if (grant != null) {
                connectionsByGrant
                        .computeIfAbsent(grant, _ -> new ArrayList<>())
                        .add(connection);
            }
        }
        connectionsByGrant.forEach((grant, connections) -> {
            try {
                service.verifyGrant(grant);
                connections.forEach(StreamConnection::markVerified);
            } catch (ServiceException exception) {
                connections.forEach(connection -> connection.closeWithError(exception));
            } catch (RuntimeException exception) {
                // The streams time out unless the database or the OIDC issuer recovers.
                LOG.debug("The key of a stream could not be checked", exception);
            }
        });
    }
}
