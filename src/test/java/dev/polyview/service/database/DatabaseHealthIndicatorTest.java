package dev.polyview.service.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

class DatabaseHealthIndicatorTest {
    @Test
    void reportsDownWithoutWaitingForAServerThatNeverResponds() throws IOException {
        try (ServerSocket silentServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url =
                    "jdbc:postgresql://127.0.0.1:%d/postgres?sslmode=disable".formatted(silentServer.getLocalPort());

            Health health = new DatabaseHealthIndicator(new DatabaseHandle(url, "user", "password", null).dataSource())
                    .health();

            assertThat(health).extracting(Health::getStatus).isEqualTo(Status.DOWN);
        }
    }
}
