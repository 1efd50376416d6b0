package dev.polyview.service.streams;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ClientTimeoutException;
import dev.polyview.service.errors.UnavailableException;
import jakarta.websocket.Session;
import java.time.Duration;
import org.apache.tomcat.websocket.Constants;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.adapter.NativeWebSocketSession;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;

/**
 * The protocol of one stream, from its handshake to its closing. Tomcat delivers one fragment at a time and reads no more
 * until it is processed, so input is never queued.
 */
final class StreamConnection extends AbstractWebSocketHandler {
    private static final Logger LOG = LoggerFactory.getLogger(StreamConnection.class);

    /** The time after the idle timeout in which a slow reader can still receive its error. */
    private static final Duration WRITE_GRACE_PERIOD = Duration.ofSeconds(30);

    /** The time for which the socket stays open for the client's reply to a close frame. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    /** The time for which a stream continues while its key cannot be checked. */
    private static final Duration VERIFICATION_TIMEOUT = Duration.ofSeconds(30);

    private final Handshake handshake;
    private final StreamService service;
    private final StreamRegistry registry;
    private final StreamOutput output;
    private final Stopwatch lifetimeStopwatch = new Stopwatch();
    private final Stopwatch idleStopwatch = new Stopwatch();
    private final Stopwatch verificationStopwatch = new Stopwatch();
    private volatile MessageBuffer buffer;
    private volatile StreamService.@Nullable StartedStream stream;

    /** The time for which the server waited for the first fragment of the current message. */
    private long waitedNanos;

    StreamConnection(Handshake handshake, StreamService service, StreamRegistry registry) {
        this.handshake = handshake;
        this.service = service;
        this.registry = registry;
        output = service.createOutput();
        buffer = createBuffer();
    }

    /** Otherwise, Tomcat would allocate a buffer of the maximum message size for each connection. */
    @Override
    public boolean supportsPartialMessages() {
        return true;
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession session) {
        if (session instanceof NativeWebSocketSession wrapper
                && wrapper.getNativeSession() instanceof Session nativeSession) {
            Duration writeTimeout = service.getLimits().idleTimeout().plus(WRITE_GRACE_PERIOD);
            nativeSession.getUserProperties().put(Constants.BLOCKING_SEND_TIMEOUT_PROPERTY, writeTimeout.toMillis());
            nativeSession.getUserProperties().put(Constants.SESSION_CLOSE_TIMEOUT_PROPERTY, CLOSE_TIMEOUT.toMillis());
        }
        lifetimeStopwatch.restart();
        idleStopwatch.restart();
        registry.register(this, () -> output.writeMessages(session, this::releaseResources));
    }

    @Override
    protected void handleTextMessage(WebSocketSession session, TextMessage fragment) {
        if (!output.isOpen()) {
            return;
        }
        try {
            if (buffer.getText().isEmpty()) {
                waitedNanos = idleStopwatch.getElapsedNanos();
            }
            buffer.append(fragment.getPayload());
            if (fragment.isLast()) {
                idleStopwatch.stop();
                try (MessageBuffer completeBuffer = buffer) {
                    service.processMessage(completeBuffer.getText(), this::dispatchMessage);
                }
                buffer = createBuffer();
                idleStopwatch.restart();
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            closeWithError(failure);
        }
    }

    @Override
    protected void handleBinaryMessage(WebSocketSession session, BinaryMessage message) {
        closeWithError(new BadInputException("a message must be JSON text, but this one is binary"));
    }

    @Override
    public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
        output.markDisconnected();
    }

    Handshake getHandshake() {
        return handshake;
    }

    /** Returns null until the stream has started. */
    @Nullable
    StreamGrant findGrant() {
        StreamService.StartedStream current = stream;
        return current == null ? null : current.grant();
    }

    void markVerified() {
        verificationStopwatch.restart();
    }

    void checkTimeouts() {
        PolyviewProperties.Streams limits = service.getLimits();
        if (stream == null && idleStopwatch.exceeds(limits.startTimeout())) {
            closeWithError(new ClientTimeoutException(
                    "the client sent no start message within %d s",
                    limits.startTimeout().toSeconds()));
        } else if (output.isBlockedLongerThan(limits.idleTimeout())) {
            closeWithError(new ClientTimeoutException(
                    "the client read no message for %d s", limits.idleTimeout().toSeconds()));
        } else if (stream != null && idleStopwatch.exceeds(limits.idleTimeout())) {
            closeWithError(new ClientTimeoutException(
                    "the client sent no message for %d s", limits.idleTimeout().toSeconds()));
        } else if (verificationStopwatch.exceeds(VERIFICATION_TIMEOUT)) {
            closeWithError(new UnavailableException(
                    "the key could not be checked for %d s; retry later", VERIFICATION_TIMEOUT.toSeconds()));
        }
    }

    /** May be called from any thread. Only the first error is sent. */
    void closeWithError(Throwable failure) {
        if (output.isOpen()) {
            try (var _ = MDC.putCloseable("requestId", handshake.requestId())) {
                output.close(service.toProblem(failure));
            }
        }
    }

    /** The monitor prevents {@link #releaseStream} from freeing native memory that is in use. */
    private synchronized void dispatchMessage(ClientMessage message) {
        if (!output.isOpen()) {
            return;
        }
        switch (message) {
            case ClientMessage.Start start -> {
                if (stream != null) {
                    throw new BadInputException("the stream has already started");
                }
                stream = service.startStream(handshake, start, output);
                markVerified();
            }
            case ClientMessage.Frames frames -> requireInput().addFrames(frames, waitedNanos);
            case ClientMessage.Image image -> requireInput().addImage(image, waitedNanos);
            case ClientMessage.End _ -> {
                requireInput().finish();
                output.close(null);
            }
        }
    }

    private StreamInput requireInput() {
        StreamService.StartedStream current = stream;
        if (current == null) {
            throw new BadInputException("the first message must have the type start");
        }
        return current.input();
    }

    private MessageBuffer createBuffer() {
        return service.createBuffer(
                stream == null && handshake.isAnonymous() ? MessageBuffer.MAX_SMALL_LENGTH : MessageBuffer.MAX_LENGTH);
    }

    private synchronized void releaseStream() {
        StreamService.StartedStream current = stream;
        if (current != null) {
            service.releaseStream(current);
        }
    }

    private void releaseResources(String status) {
        buffer.close();
        releaseStream();
        Duration duration = Duration.ofNanos(lifetimeStopwatch.getElapsedNanos());
        service.recordDuration(status, duration);
        try (var _ = MDC.putCloseable("requestId", handshake.requestId())) {
            LOG.info(
                    "The stream {} closed with the status {} after {} ms",
                    handshake.path(),
                    status,
                    duration.toMillis());
        }
    }
}
