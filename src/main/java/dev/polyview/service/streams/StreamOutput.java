package dev.polyview.service.streams;

import dev.polyview.engine.continuous.State;
import dev.polyview.engine.recognition.Segment;
import dev.polyview.service.errors.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The bounded queue of a stream's outgoing messages, and the thread that writes them. A full queue blocks the thread that
 * reads from the client, so TCP slows a client that sends faster than it reads.
 */
final class StreamOutput {
    static final String ENDED_STATUS = "ended";

    /** The states of 13 minutes of input, which take about 300 kB. */
    private static final int MAX_QUEUED_MESSAGES = 4096;

    private sealed interface Item {}

    private record Message(String type, Object fields) implements Item {}

    private record Closing(@Nullable Problem problem) implements Item {}

    private record Disconnection() implements Item {}

    private final JsonMapper json;
    private final BlockingQueue<Item> queue = new LinkedBlockingQueue<>();
    private final Semaphore capacity = new Semaphore(MAX_QUEUED_MESSAGES);
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final Stopwatch writeStopwatch = new Stopwatch();

    StreamOutput(JsonMapper json) {
        this.json = json;
    }

    /**
     * Writes messages until the stream ends, and closes {@code session}.
     *
     * @param endListener receives the status for metrics once, before the client can see that the stream has ended
     */
    void writeMessages(WebSocketSession session, Consumer<String> endListener) {
        Closing closing = null;
        try {
            closing = writeUntilClosing(session);
        } catch (IOException | IllegalStateException | InterruptedException _) {
            // The connection is broken, or Tomcat has closed it.
        } finally {
            markDisconnected();
            endListener.accept(
                    closing == null
                            ? "disconnected"
                            : closing.problem == null ? ENDED_STATUS : String.valueOf(closing.problem.status()));
            closeSession(session, closing);
        }
    }

    void sendState(State state) {
        enqueue(new Message("state", state));
    }

    void sendSegment(Segment segment) {
        enqueue(new Message("segment", segment));
    }

    /** Closes the stream after the queued messages, with an error unless {@code problem} is null. It never blocks. */
    void close(@Nullable Problem problem) {
        enqueueLast(new Closing(problem));
    }

    void markDisconnected() {
        enqueueLast(new Disconnection());
    }

    boolean isOpen() {
        return open.get();
    }

    boolean isBlockedLongerThan(Duration timeout) {
        return writeStopwatch.exceeds(timeout);
    }

    /** Throws {@link CancellationException} if the stream is closed, to stop the recognizer. */
    private void enqueue(Message message) {
        if (isOpen()) {
            capacity.acquireUninterruptibly();
        }
        if (!isOpen()) {
            throw new CancellationException();
        }
        queue.add(message);
    }

    private void enqueueLast(Item item) {
        if (open.getAndSet(false)) {
            queue.add(item);
            // Unblocks the only producer.
            capacity.release();
        }
    }

    /** Returns null if the client has disconnected. */
    private @Nullable Closing writeUntilClosing(WebSocketSession session) throws IOException, InterruptedException {
        Item item = queue.take();
        for (; item instanceof Message message; item = queue.take()) {
            writeStopwatch.restart();
            write(session, message);
            writeStopwatch.stop();
            capacity.release();
        }
        return item instanceof Closing closing ? closing : null;
    }

    private void closeSession(WebSocketSession session, @Nullable Closing closing) {
        try {
            if (closing == null) {
                session.close(CloseStatus.GOING_AWAY);
            } else if (closing.problem == null) {
                session.close(CloseStatus.NORMAL);
            } else {
                write(session, new Message("error", Map.of("problem", closing.problem)));
                session.close(selectCloseStatus(closing.problem).withReason(closing.problem.title()));
            }
        } catch (IOException | IllegalStateException _) {
            // Tomcat closes the connection after a failed write.
        }
    }

    private void write(WebSocketSession session, Message message) throws IOException {
        ObjectNode fields = json.valueToTree(message.fields);
        session.sendMessage(new TextMessage(json.writeValueAsString(
                json.createObjectNode().put("type", message.type).setAll(fields))));
    }

    private static CloseStatus selectCloseStatus(Problem problem) {
        return switch (problem.status()) {
            case 413 -> CloseStatus.TOO_BIG_TO_PROCESS;
            case 429, 503 -> CloseStatus.SERVICE_OVERLOAD;
            case 500 -> CloseStatus.SERVER_ERROR;
            default -> CloseStatus.POLICY_VIOLATION;
        };
    }
}
