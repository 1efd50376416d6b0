package dev.polyview.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.polyview.client.ApiClient;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the command line's requests against a stub server with a base path, as behind a proxy. */
class RequestsTest {
    private final AtomicReference<String> lastBody = new AtomicReference<>();
    private HttpServer server;
    private ApiClient api;

    @TempDir
    Path directory;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/polyview/v1", exchange -> {
            lastBody.set(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{\"views\": [\"wrist\"], \"secret\": \"abc\"}".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        int port = server.getAddress().getPort();
        api = new ApiClient(URI.create("http://127.0.0.1:" + port + "/polyview"), "key");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void signInLinkPreservesTheBasePath() {
        assertThat(SignInLink.createMessage(api, "jobs")).endsWith(api.address() + "/#/jobs?once=abc");
    }

    @ParameterizedTest
    @CsvSource({"wrist=, #joints", "wrist=, #joints#time=last", "'', #time=last", "'', ''"})
    void uploadedFileNameIncludesTheSelector(String view, String selector) throws IOException {
        Path file = Files.writeString(directory.resolve("take.mat"), "readings");

        classify(view + file + selector);

        assertThat(lastBody.get())
                .contains("name=\"wrist\"; filename=\"take.mat" + selector + "\"\r\n\r\nreadings\r\n");
    }

    @Test
    void directoryArgumentIsReportedAsALocalError() {
        assertThatThrownBy(() -> classify("wrist=" + directory))
                .isInstanceOf(BadInputException.class)
                .hasMessage("%s is not a readable file.", directory);
    }

    private void classify(String argument) {
        PredictionOptions input = new PredictionOptions();
        input.model = "coach";
        input.files = List.of(argument);
        input.postViews(api, "predictions");
    }
}
