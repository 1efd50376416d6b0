package dev.polyview.service.streams;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.continuous.StreamRecognizer;
import dev.polyview.engine.continuous.StreamRecognizer.ViewInput;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.config.RequestExecutor;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.errors.OverloadException;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.errors.UnauthenticatedException;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.models.ModelVersion;
import dev.polyview.service.predictions.RecognizerCache;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.StreamAuthorizer;
import dev.polyview.service.web.JsonErrorMapper;
import dev.polyview.service.web.ProblemMapper;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Admits streams by their key, their number and their memory, and processes their messages. */
@Service
class StreamService {
    /** Tomcat's buffers, a small message and the queue of outgoing messages. */
    private static final long CONNECTION_BYTES = 512 << 10;

    record StartedStream(StreamGrant grant, StreamInput input, MemoryBudget.Reservation reservation) {}

    private final StreamAuthorizer authorizer;
    private final ModelRegistry models;
    private final RecognizerCache recognizers;
    private final MemoryBudget budget;
    private final RequestExecutor executor;
    private final JsonMapper json;
    private final ProblemMapper problems;
    private final MeterRegistry meters;
    private final PolyviewProperties.Streams limits;
    private final Map<ClientMessage.Type, Timer> messageTimers = new EnumMap<>(ClientMessage.Type.class);

    /** One for each started stream. */
    private final Set<MemoryBudget.Reservation> reservations = ConcurrentHashMap.newKeySet();

    StreamService(
            StreamAuthorizer authorizer,
            ModelRegistry models,
            RecognizerCache recognizers,
            MemoryBudget budget,
            @Qualifier(ResourceConfiguration.PREDICTIONS) RequestExecutor executor,
            JsonMapper json,
            ProblemMapper problems,
            MeterRegistry meters,
            PolyviewProperties properties) {
        this.authorizer = authorizer;
        this.models = models;
        this.recognizers = recognizers;
        this.budget = budget;
        this.executor = executor;
        this.json = json;
        this.problems = problems;
        this.meters = meters;
        limits = properties.streams();
        meters.gauge("polyview.streams", reservations, Set::size);
        // The metric exists before the first stream has closed.
        getDurationTimer(StreamOutput.ENDED_STATUS);
        for (ClientMessage.Type type : ClientMessage.Type.values()) {
            messageTimers.put(type, meters.timer("polyview.stream.messages", "type", type.toString()));
        }
    }

    PolyviewProperties.Streams getLimits() {
        return limits;
    }

    StreamOutput createOutput() {
        return new StreamOutput(json);
    }

    MessageBuffer createBuffer(int maxLength) {
        return new MessageBuffer(budget, maxLength);
    }

    /** Parses a message, and passes it to {@code handler} on the calling thread, with priority over jobs. */
    void processMessage(CharSequence text, Consumer<ClientMessage> handler) {
        long startNanos = System.nanoTime();
        ClientMessage message = ClientMessage.parse(json, text);
        executor.executeImmediately(() -> handler.accept(message));
        requireNonNull(messageTimers.get(message.type())).record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
    }

    /** The stream keeps the version that its reference resolves to now. The caller must release the result. */
    StartedStream startStream(Handshake handshake, ClientMessage.Start start, StreamOutput output) {
        String token = handshake.token() != null ? handshake.token() : start.key();
        if (token == null) {
            throw new UnauthenticatedException(
                    "the API key is missing; send it as key in start, or in the header 'Authorization: Bearer KEY'");
        }
        Caller caller = authorizer.authorize(token.strip());
        if (handshake.isAnonymous()) {
            authorizer.countRequest(caller);
        }
        ModelVersion model = models.resolveModel(caller, handshake.modelReference());
        Recognizer recognizer = recognizers.getRecognizer(model);
        Map<String, ViewInput> views = StreamInput.parseViews(
                start, recognizer.model().projection().schema().viewNames());
        MemoryBudget.Reservation reservation =
                reserveStream(CONNECTION_BYTES + StreamRecognizer.estimateBytes(recognizer.model(), views.keySet()));
        try {
            return new StartedStream(
                    new StreamGrant(token.strip(), model), new StreamInput(recognizer, views, output), reservation);
        } catch (RuntimeException | Error failure) {
            releaseReservation(reservation);
            throw failure;
        }
    }

    void releaseStream(StartedStream stream) {
        stream.input.close();
        releaseReservation(stream.reservation);
    }

    /** Throws if the token has expired or been revoked, or the model version has been deleted. */
    void verifyGrant(StreamGrant grant) {
        authorizer.authorize(grant.token());
        if (!models.isVersionOf(grant.model().id(), grant.model().name())) {
            throw new NotFoundException("model", grant.model().reference());
        }
    }

    Problem toProblem(Throwable failure) {
        return failure instanceof JacksonException exception
                ? JsonErrorMapper.toProblem(exception, "the message")
                : problems.toProblem(failure);
    }

    void recordDuration(String status, Duration duration) {
        getDurationTimer(status).record(duration);
    }

    private Timer getDurationTimer(String status) {
        return meters.timer("polyview.stream.duration", "status", status);
    }

    private synchronized MemoryBudget.Reservation reserveStream(long bytes) {
        if (reservations.size() >= limits.maxCount()) {
            throw new OverloadException("this instance has its maximum of %d streams; retry later", limits.maxCount());
        }
        MemoryBudget.Reservation reservation = budget.reserveForStream(bytes);
        reservations.add(reservation);
        return reservation;
    }

    private void releaseReservation(MemoryBudget.Reservation reservation) {
        reservation.close();
        reservations.remove(reservation);
    }
}
