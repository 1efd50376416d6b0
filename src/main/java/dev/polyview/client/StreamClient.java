package dev.polyview.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The client of one live stream. Sending blocks while the server is behind, and throws the error that ended the stream. */
public final class StreamClient implements AutoCloseable {
    /** The name and the columns of a view are those of training. A rate is needed for frames without timestamps. */
    public record View(@Nullable Double rate, List<String> columns) {}

    private final class Receiver implements WebSocket.Listener {
        private final Consumer<JsonNode> listener;
        private final StringBuilder text = new StringBuilder();

        Receiver(Consumer<JsonNode> listener) {
            this.listener = listener;
        }

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket webSocket, CharSequence fragment, boolean isLast) {
            text.append(fragment);
            if (isLast) {
                JsonNode message = JsonMapper.shared().readTree(text.toString());
                text.setLength(0);
                if (message.path("type").asString().equals("error")) {
                    abort(new ApiException(message.path("problem")));
                } else {
                    listener.accept(message);
                }
            }
            webSocket.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket webSocket, int code, String reason) {
            if (code == WebSocket.NORMAL_CLOSURE) {
                completion.complete(null);
            } else {
                onError(webSocket, new IOException("the close code is " + code));
            }
            return null;
        }

        @Override
        public void onError(WebSocket webSocket, Throwable failure) {
            abort(
                    failure instanceof IOException cause
                            ? new UncheckedIOException("The connection to Polyview was lost.", cause)
                            : failure);
        }
    }

    private final CompletableFuture<@Nullable Void> completion = new CompletableFuture<>();
    private final WebSocket socket;

    StreamClient(WebSocket.Builder builder, URI uri, Consumer<JsonNode> listener) {
        socket = builder.buildAsync(uri, new Receiver(listener)).join();
    }

    public void sendStart(Map<String, View> views) {
        sendMessage(createMessage("start").putPOJO("views", views));
    }

    /** {@code seconds} may be null if the view has a rate. A value that is not finite is missing. */
    public void sendFrame(String view, @Nullable Double seconds, double[] values) {
        ObjectNode message = createMessage("frames").put("view", view);
        ArrayNode frame = message.putArray("frames").addArray();
        for (double value : values) {
            frame.add(Double.isFinite(value) ? Double.valueOf(value) : null);
        }
        if (seconds != null) {
            message.putArray("seconds").add(seconds);
        }
        sendMessage(message);
    }

    /** {@code encodedImage} is a JPEG or PNG file. */
    public void sendImage(String view, double seconds, byte[] encodedImage) {
        sendMessage(createMessage("image")
                .put("view", view)
                .put("seconds", seconds)
                .put("contentBase64", Base64.getEncoder().encodeToString(encodedImage)));
    }

    public void sendEnd() {
        sendMessage(createMessage("end"));
    }

    /** Blocks until the server has closed the stream, and throws its error if it had one. */
    public void awaitCompletion() {
        try {
            completion.join();
        } catch (CompletionException exception) {
            throw exception.getCause() instanceof RuntimeException cause ? cause : exception;
        }
    }

    /** Makes {@link #awaitCompletion} throw {@code failure}, unless the stream has already ended. */
    public void abort(Throwable failure) {
        completion.completeExceptionally(failure);
    }

    @Override
    public void close() {
        abort(new IllegalStateException("the stream is closed"));
        socket.abort();
    }

    private static ObjectNode createMessage(String type) {
        return JsonMapper.shared().createObjectNode().put("type", type);
    }

    /** After a failed write, the receiver reports the server's error, or the loss of the connection. */
    private synchronized void sendMessage(JsonNode message) {
        if (completion.isDone()
                || !socket.sendText(JsonMapper.shared().writeValueAsString(message), true)
                        .handle((_, failure) -> failure == null)
                        .join()) {
            awaitCompletion();
        }
    }
}
