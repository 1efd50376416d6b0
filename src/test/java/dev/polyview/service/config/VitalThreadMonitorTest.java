package dev.polyview.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext;
import org.springframework.boot.web.server.servlet.context.ServletWebServerInitializedEvent;

class VitalThreadMonitorTest {
    private final List<Object> states = new ArrayList<>();
    private final VitalThreadMonitor monitor =
            new VitalThreadMonitor(event -> states.add(((AvailabilityChangeEvent<?>) event).getState()));

    @Test
    void livenessFailsWhenTheConnectorThreadsEnd() throws Exception {
        TomcatServletWebServerFactory factory = new TomcatServletWebServerFactory(0);
        factory.setAddress(InetAddress.getLoopbackAddress());
        TomcatWebServer server = (TomcatWebServer) factory.getWebServer();
        server.start();
        try {
            monitor.findConnectorThreads(
                    new ServletWebServerInitializedEvent(server, new ServletWebServerApplicationContext()));
            monitor.checkThreads();
            assertThat(states).isEmpty();

            server.getTomcat().getConnector().getProtocolHandler().stop();

            waitUntilLivenessFails();
        } finally {
            server.destroy();
        }
    }

    @Test
    void livenessFailsWhenAPeriodicTaskEndsWithAnError() {
        try (ScheduledExecutorService executor = monitor.createExecutor("heartbeat", 1)) {
            var _ = executor.scheduleWithFixedDelay(
                    () -> {
                        throw new OutOfMemoryError();
                    },
                    0,
                    1,
                    TimeUnit.SECONDS);

            waitUntilLivenessFails();
        }
    }

    private void waitUntilLivenessFails() {
        await().untilAsserted(() -> {
            monitor.checkThreads();
            assertThat(states).containsExactly(LivenessState.BROKEN);
        });
    }
}
