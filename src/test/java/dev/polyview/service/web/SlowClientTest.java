package dev.polyview.service.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowClientTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void closeSockets() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void stalledUploadsDoNotBlockOtherRequests() throws Exception {
        String path = "/v1/datasets/" + api.createDataset() + "/sequences";
        long maxJsonBytes = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);
        startUpload(path + "/json", "application/json", maxJsonBytes, " ".repeat(100_000));
        for (int i = 0; i < 210; i++) {
            startUpload(path, "multipart/form-data; boundary=b", 1000, "--b");
        }

        assertThat(api.send("/actuator/health/liveness", "").statusCode()).isEqualTo(200);
        assertThat(api.send(
                                "/v1/datasets",
                                " ".repeat(100_000) + "{\"name\": \"%s\"}".formatted(TestFiles.generateName()))
                        .statusCode())
                .isEqualTo(201);
    }

    /** Returns once a request thread has taken the request, which the interim response shows. */
    private void startUpload(String path, String contentType, long declaredBytes, String bodyStart) throws IOException {
        Socket socket = new Socket(api.address.getHost(), api.address.getPort());
        sockets.add(socket);
        socket.setSoTimeout(30_000);
        socket.getOutputStream()
                .write(String.join(
                                "\r\n",
                                "POST " + path + " HTTP/1.1",
                                "Host: localhost",
                                "Authorization: Bearer " + api.key,
                                "Expect: 100-continue",
                                "Content-Type: " + contentType,
                                "Content-Length: " + declaredBytes,
                                "",
                                bodyStart)
                        .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).isEqualTo("HTTP/1.1 100");
    }
}
