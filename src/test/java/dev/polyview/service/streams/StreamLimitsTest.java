package dev.polyview.service.streams;

import static dev.polyview.testsupport.StreamFixture.WRIST_START;
import static dev.polyview.testsupport.StreamFixture.sendGestures;
import static dev.polyview.testsupport.TestStream.assertHandshakeProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.service.PolyviewServer;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.StreamFixture;
import dev.polyview.testsupport.TestStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Uses an {@code api} instance with low limits, on the shared server's database. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StreamLimitsTest {
    private static PolyviewServer server;

    private final ApiTestClient api = ApiTestClient.of(server);
    private final String model = StreamFixture.getModel();

    @BeforeAll
    static void startServer() throws IOException {
        server = SharedTestServer.startOn(
                SharedTestServer.getServer().database(),
                Map.of(
                        "polyview.role",
                        "api",
                        "polyview.streams.max-count",
                        2,
                        "polyview.streams.start-timeout",
                        "2s",
                        "polyview.streams.idle-timeout",
                        "2s",
                        SmallSendBufferConfiguration.PROPERTY,
                        true));
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void limitsStreamsAndPendingConnectionsAndClosesSilentOnes() throws Exception {
        List<TestStream> started = List.of(startStream(), startStream());
        // A message restarts the idle timeout.
        started.forEach(StreamFixture::sendGestures);
        new TestStream(api, model).send(WRIST_START).assertError(429).contains("maximum of 2 streams");
        ApiTestClient anonymous = new ApiTestClient(api.address, "");
        List<TestStream> pending = List.of(new TestStream(anonymous, model), new TestStream(anonymous, model));

        await().untilAsserted(
                        () -> assertHandshakeProblem(429, anonymous, model).contains("have not sent start"));
        new TestStream(api, model).close();

        started.forEach(stream -> stream.assertError(408).contains("sent no message for 2 s"));
        pending.forEach(stream -> stream.assertError(408).contains("no start message within 2 s"));
        assertThat(startStream().finish()).isNotEmpty();
        assertThat(readMetrics())
                .containsPattern("polyview_streams\\S* 0")
                .containsPattern("polyview_stream_duration_seconds_count\\S*status=\"429\"} 1")
                .containsPattern("polyview_stream_messages_seconds_count\\S*type=\"frames\"} [1-9]")
                .contains("status=\"101\",uri=\"/v1/models/{name}/stream\"");
    }

    @Test
    void releasesTheStreamOfAClientThatDisconnects() {
        startStream().close();

        await().untilAsserted(() -> assertThat(readMetrics())
                .containsPattern("polyview_streams\\S* 0")
                .contains("status=\"disconnected\""));
    }

    @Test
    void closesAClientThatDoesNotRead() {
        TestStream stream = connectWithSmallReceiveBuffer().send(WRIST_START);
        // Gaps in the input give many states for little computation.
        for (double seconds : new double[] {0, 0.04, 500, 1000, 1500}) {
            stream.send("{'type': 'frames', 'view': 'wrist', 'frames': [[0, 0, 0, 0]], 'seconds': [%s]}", seconds);
        }

        // The server reads no input while its queue is full, so these writes block until it ends the stream.
        for (int index = 0; index < 64; index++) {
            stream.send("{'type': 'frames', 'view': 'wrist', 'frames': []}%s", " ".repeat(1 << 20));
        }

        stream.assertError(408).contains("read no message for 2 s");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void shutdownClosesStreamsWithAReason() {
        TestStream stream = startStream();

        server.close();

        stream.assertError(503).contains("shutting down");
    }

    /** The JDK reads the property for each new connection, and has no other way to set this socket option. */
    private TestStream connectWithSmallReceiveBuffer() {
        String property = "jdk.httpclient.receiveBufferSize";
        System.setProperty(property, "4096");
        try {
            return new TestStream(api, model);
        } finally {
            System.clearProperty(property);
        }
    }

    private TestStream startStream() {
        return sendGestures(new TestStream(api, model).send(WRIST_START)).awaitState();
    }

    private String readMetrics() throws IOException, InterruptedException {
        return api.send("/actuator/prometheus", "", "Accept", "text/plain").body();
    }
}
