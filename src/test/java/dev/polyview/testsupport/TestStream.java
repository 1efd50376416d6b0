package dev.polyview.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A WebSocket to a model's stream, which sends any text and reads only once a method waits for a message. */
public final class TestStream implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    public final WebSocket socket;
    private final Queue<JsonNode> messages = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Integer> closeCode = new CompletableFuture<>();

    private final class Receiver implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public void onOpen(WebSocket webSocket) {}

        @Override
        public CompletionStage<?> onText(WebSocket webSocket, CharSequence fragment, boolean isLast) {
            text.append(fragment);
            if (isLast) {
                messages.add(JsonMapper.shared().readTree(text.toString()));
                text.setLength(0);
            }
            webSocket.request(1);
            return null;
        }

        @Override
        public CompletionStage<?> onClose(WebSocket webSocket, int code, String reason) {
            closeCode.complete(code);
            return null;
        }

        @Override
        public void onError(WebSocket webSocket, Throwable failure) {
            closeCode.completeExceptionally(failure);
        }
    }

    /** Sends the client's key in the handshake unless it is empty. {@code headers} alternates names and values. */
    public TestStream(ApiTestClient api, String model, String... headers) {
        WebSocket.Builder builder = HTTP.newWebSocketBuilder();
        if (!api.key.isEmpty()) {
            builder.header("Authorization", "Bearer " + api.key);
        }
        for (int index = 0; index < headers.length; index += 2) {
            builder.header(headers[index], headers[index + 1]);
        }
        URI uri = URI.create("ws://" + api.address.getAuthority() + "/v1/models/" + model + "/stream");
        socket = builder.buildAsync(uri, new Receiver()).join();
    }

    /** Asserts that the handshake fails with this status, and returns an assertion on the response's body. */
    public static AbstractStringAssert<?> assertHandshakeProblem(
            int status, ApiTestClient api, String model, String... headers) {
        CompletionException failure = Assertions.catchThrowableOfType(
                CompletionException.class, () -> new TestStream(api, model, headers).close());
        assertThat(failure).hasCauseInstanceOf(WebSocketHandshakeException.class);
        var response = ((WebSocketHandshakeException) failure.getCause()).getResponse();
        assertThat(response.statusCode()).isEqualTo(status);
        return assertThat(String.valueOf(response.body()));
    }

    /** {@code json} is a format string in which single quotes stand for double quotes. A closed stream ignores it. */
    @FormatMethod
    public TestStream send(@FormatString String json, Object... arguments) {
        socket.sendText(String.format(Locale.ROOT, json, arguments).replace('\'', '"'), true)
                .exceptionally(_ -> socket)
                .join();
        return this;
    }

    /** Sends the frames from {@code fromIndex} up to {@code toIndex} or their end, in one message. */
    public TestStream sendFrames(String view, double[][] frames, int fromIndex, int toIndex) {
        return send(
                "{'type': 'frames', 'view': '%s', 'frames': %s}",
                view, Arrays.deepToString(Arrays.copyOfRange(frames, fromIndex, Math.min(toIndex, frames.length))));
    }

    public TestStream sendImage(String view, double seconds, byte[] image) {
        return send(
                "{'type': 'image', 'view': '%s', 'seconds': %s, 'contentBase64': '%s'}",
                view, seconds, Base64.getEncoder().encodeToString(image));
    }

    /** Starts reading, and returns the messages so far. */
    public List<JsonNode> readMessages() {
        socket.request(1);
        return List.copyOf(messages);
    }

    public TestStream awaitState() {
        await().pollInterval(Duration.ofMillis(10)).until(() -> !readMessages().isEmpty());
        assertThat(messages.element().get("type").asString()).as("%s", messages).isEqualTo("state");
        return this;
    }

    /** Sends {@code end}, asserts that the stream closes normally, and returns all of its messages. */
    public List<JsonNode> finish() {
        send("{'type': 'end'}");
        assertThat(awaitCloseCode())
                .as(() -> readMessages().getLast().toString())
                .isEqualTo(WebSocket.NORMAL_CLOSURE);
        return readMessages();
    }

    /** Asserts that the stream closes after an error with this status, and returns an assertion on its detail. */
    public AbstractStringAssert<?> assertError(int status) {
        assertThat(awaitCloseCode()).isNotEqualTo(WebSocket.NORMAL_CLOSURE);
        JsonNode error = readMessages().getLast();
        assertThat(error.get("type").asString()).isEqualTo("error");
        assertThat(error.at("/problem/status").asInt()).as("%s", error).isEqualTo(status);
        return assertThat(error.at("/problem/detail").asString());
    }

    public List<JsonNode> readUntilClosed() {
        awaitCloseCode();
        return readMessages();
    }

    private int awaitCloseCode() {
        socket.request(1);
        return closeCode.orTimeout(1, TimeUnit.MINUTES).join();
    }

    @Override
    public void close() {
        socket.abort();
    }
}
