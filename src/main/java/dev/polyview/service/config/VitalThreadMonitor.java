package dev.polyview.service.config;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.coyote.AbstractProtocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Fails the liveness probe when a loop that the service depends on has ended, as it can after an
 * {@link OutOfMemoryError} on its thread. Neither Tomcat nor an executor restarts such a loop.
 */
@Component
public class VitalThreadMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(VitalThreadMonitor.class);
    private static final Pattern CONNECTOR_THREAD_NAME = Pattern.compile("(.*)-(Poller|Acceptor)");

    private final ApplicationEventPublisher events;
    private final List<Thread> connectorThreads = new CopyOnWriteArrayList<>();
    private volatile @Nullable String failedExecutorName;

    /** Whether the failure has been published, or shutdown has begun. */
    private volatile boolean done;

    VitalThreadMonitor(ApplicationEventPublisher events) {
        this.events = events;
    }

    /** Creates an executor whose tasks must never throw. The caller shuts it down. */
    public ScheduledExecutorService createExecutor(String name, int threadCount) {
        return new ScheduledThreadPoolExecutor(
                threadCount, Thread.ofPlatform().name(name + "-", 1).factory()) {
            // Allocates nothing, because the heap may be full.
            @Override
            protected void afterExecute(Runnable task, @Nullable Throwable failure) {
                if (task instanceof Future<?> future && future.state() == Future.State.FAILED) {
                    failedExecutorName = name;
                }
            }
        };
    }

    /** Tomcat does not expose these threads. The connector's name starts with theirs, and may end with its port. */
    @EventListener
    void findConnectorThreads(WebServerInitializedEvent event) {
        if (event.getWebServer() instanceof TomcatWebServer server
                && server.getTomcat().getConnector().getProtocolHandler() instanceof AbstractProtocol<?> protocol) {
            String connectorName = protocol.getName().replace("\"", "") + "-";
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                Matcher name = CONNECTOR_THREAD_NAME.matcher(thread.getName());
                if (name.matches() && connectorName.startsWith(name.group(1) + "-")) {
                    connectorThreads.add(thread);
                }
            }
        }
    }

    @EventListener(ContextClosedEvent.class)
    void stopMonitoring() {
        done = true;
    }

    /** Spring repeats a scheduled method after any error. */
    @Scheduled(fixedDelay = 500)
    void checkThreads() {
        String failedName = connectorThreads.stream()
                .filter(thread -> !thread.isAlive())
                .map(Thread::getName)
                .findFirst()
                .orElse(failedExecutorName);
        if (failedName != null && !done) {
            LOG.error("The thread {} has ended, so the service must be restarted", failedName);
            AvailabilityChangeEvent.publish(events, this, LivenessState.BROKEN);
            done = true;
        }
    }
}
